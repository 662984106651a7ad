#include "infer/domain/candidates.h"

#include <xxhash.h>

/* Candidates that differ in how sure they are stay apart until they are confirmed. */
static uint64_t identity(const Candidate *candidate) {
    const Site *cause = candidate_cause(candidate);
    uint64_t words[] = {candidate->kind,
                        (uintptr_t)candidate->site->span,
                        (uintptr_t)jump_span(candidate->jump),
                        cause ? (uintptr_t)cause->span : (uintptr_t)candidate->object,
                        (uint64_t)candidate->object->slot << 32 | candidate->place.slot,
                        (candidate->holding.flags & (HELD_MAYBE_ABSENT | HELD_SURELY_USED)) |
                            candidate->lacks_memory | candidate->needs << 1};
    return XXH3_64bits(words, sizeof words);
}

static const State *snapshot_of(Walk *walk, const State *state) {
    if (!walk->snapshot)
        return state_copy(&walk->states, state);
    if (!*walk->snapshot)
        *walk->snapshot = state_copy(&walk->states, state);
    return *walk->snapshot;
}

/* Jumps are told apart for one object at a time. Each candidate costs a copy of the state. */
static bool is_beside_the_point(const Walk *walk, const Term *object) {
    return walk->replay && walk->replay->jump &&
           !(object->origin && object->origin->span == walk->replay->origin);
}

/* Several paths, and several turns of a loop, come upon the same fault. */
static Candidate *add(Walk *walk, const State *state, Candidate candidate) {
    if (!walk->body || state->is_defensive || is_beside_the_point(walk, candidate.object))
        return NULL;
    const Holding *holding = state_holding(state, candidate.object);
    Caller outermost = walk_outermost(walk);
    candidate.holding = holding ? *holding : (Holding){0};
    candidate.statement = outermost.statement;
    candidate.node = outermost.node;
    candidate.trail = state->trail;
    candidate.jump = walk->replay ? walk->replay->jump : NULL;
    candidate.lacks_memory = state->lacks_memory;
    candidate.needs = state->needs;
    if (!candidate.earlier && !candidate_is_leak(&candidate))
        candidate.earlier = candidate.holding.change;
    uint64_t key = identity(&candidate);
    uint32_t row = index_map_get(&walk->known_candidates, key);
    if (!row) {
        if (walk->stage != STAGE_SUMMARY)
            candidate.state = snapshot_of(walk, state);
        g_ptr_array_add(walk->candidates, pool_copy(walk->pool, &candidate, sizeof candidate));
        index_map_put(&walk->known_candidates, key, row = walk->candidates->len);
    }
    return walk->candidates->pdata[row - 1];
}

/* For what does no harm on a path that ends the process. */
static void add_tentative(Walk *walk, State *state, Candidate candidate) {
    candidate.is_tentative = true;
    Candidate *added = add(walk, state, candidate);
    if (added && added->is_tentative)
        state->pending =
            pool_copy(walk->pool, &(Pending){added, state->pending, NULL, false, walk->stamp},
                      sizeof(Pending));
}

Pending *pending_join(Walk *walk, Pending *a, Pending *b) {
    if (!b || b == a || b->is_confirmed)
        return a;
    return !a || a->is_confirmed
               ? b
               : pool_copy(walk->pool, &(Pending){.earlier = a, .other = b}, sizeof(Pending));
}

void pending_confirm(Pending *pending) {
    for (; pending && !pending->is_confirmed; pending = pending->earlier) {
        pending->is_confirmed = true;
        if (pending->candidate)
            pending->candidate->is_tentative = false;
        pending_confirm(pending->other);
    }
}

/* A function that empties the field, and releases it on some paths, knows better than we when to.
 */
static bool is_left_to_callee(const Walk *walk, const State *state, const Term *object) {
    if (!walk->callee_takes || !object->slot || state->lacks_memory ||
        !slots_have(walk->callee_takes, object->slot))
        return false;
    EACH(const Cell, cell, state->cells)
        if (cell->base == object->holder && cell->slot == object->slot && cell->value->has_fresh)
            return false;
    return true;
}

/* What is only looked at, and never named, may be of a kind that needs no release: a handle, or
 * what a library returns as an object of any family. */
static bool is_glimpsed(const Walk *walk, const Holding *holding) {
    const Term *object = holding->object;
    if (object->name || object->is_in_macro_variable || object->holder)
        return false;
    if (holding->flags & HELD_HANDLE)
        return holding->changed_at != walk->stamp;
    return object->detail == FAMILY_ANY && !object->is_presumed && object->origin &&
           !object->origin->inner && !holding->references;
}

void propose_leak(Walk *walk, State *state, const Holding *holding) {
    const Term *object = holding->object;
    if (is_glimpsed(walk, holding) || is_left_to_callee(walk, state, object))
        return;
    const Holding *holder = object->holder ? state_holding(state, object->holder->root) : NULL;
    bool with_holder = holder && holder->flags & HELD_RELEASED &&
                       holder->changed_at == walk->stamp && holder->change;
    add_tentative(walk, state,
                  (Candidate){CANDIDATE_LEAK, object,
                              .site = walk_site(walk, with_holder ? holder->change->inner : NULL),
                              .lost_with_holder = with_holder});
}

void propose_lost_elements(Walk *walk, State *state, const Term *array, const Site *inner) {

    add_tentative(walk, state,
                  (Candidate){CANDIDATE_LOST_ELEMENTS, array, .site = walk_site(walk, inner)});
}

void propose_kept_reference(Walk *walk, const Exit *exit, const Holding *holding) {
    walk_move_to_exit(walk, exit);

    add(walk, exit->state,
        (Candidate){CANDIDATE_KEPT_REFERENCE, holding->object, .site = walk_site(walk, NULL)});
}

void propose_kept_argument(Walk *walk, const Exit *exit, const Term *object, const Site *consumed) {
    walk_move_to_exit(walk, exit);
    add(walk, exit->state,
        (Candidate){CANDIDATE_KEPT_ARGUMENT, object, .site = walk_site(walk, NULL),
                    .earlier = consumed});
}

void propose_stale_use(Walk *walk, const State *state, const Term *object, const Site *inner) {
    add(walk, state,
        (Candidate){CANDIDATE_STALE_USE, object, .site = walk_site(walk, inner),
                    .earlier = object->kind == TERM_DEAD ? object->origin : NULL});
}

void propose_aliased_use(Walk *walk, const State *state, const Term *object, const Site *release,
                         const Site *use) {
    const Site *earlier = walk_site(walk, release);
    add(walk, state,
        (Candidate){CANDIDATE_STALE_USE, object, .site = walk_site(walk, use), .earlier = earlier});
}

void propose_second_release(Walk *walk, State *state, const Term *object, const Site *inner) {
    Candidate candidate = {CANDIDATE_SECOND_RELEASE, object, .site = walk_site(walk, inner)};
    /* What has taken it over releases it only if the process goes on. */
    if (state_flags(state, object) & HELD_RELEASED)
        add(walk, state, candidate);
    else
        add_tentative(walk, state, candidate);
}

void propose_invalid_release(Walk *walk, const State *state, const Term *pointer, uint8_t family,
                             const Site *inner) {
    add(walk, state,
        (Candidate){CANDIDATE_INVALID_RELEASE, pointer->root, pointer,
                    .site = walk_site(walk, inner), .family = family});
}

void propose_retained(Walk *walk, State *state, const Term *object, const Site *inner) {
    add(walk, state, (Candidate){CANDIDATE_STALE_USE, object, .site = walk_site(walk, inner)});
}

void propose_dangling(Walk *walk, const State *state, const Cell *cell, const Term *dead) {
    add(walk, state,
        (Candidate){CANDIDATE_DANGLING, dead, cell->base, .site = walk_site(walk, NULL),
                    .earlier = dead->origin});
}

void propose_detached(Walk *walk, const State *state, const Holding *holding) {
    add(walk, state,
        (Candidate){CANDIDATE_DETACHED, holding->object, .site = walk_site(walk, NULL)});
}

void propose_stale_place(Walk *walk, const State *state, const Term *object, Address place) {
    add(walk, state,
        (Candidate){CANDIDATE_STALE_PLACE, object, .site = walk_site(walk, NULL), .place = place});
}

void propose_stale_result(Walk *walk, const State *state, const Term *object) {
    add(walk, state, (Candidate){CANDIDATE_STALE_RESULT, object, .site = walk_site(walk, NULL)});
}

void propose_stale_output(Walk *walk, const State *state, const Cell *output) {
    add(walk, state,
        (Candidate){CANDIDATE_STALE_RESULT, output->value, output->base,
                    .site = walk_site(walk, NULL)});
}

void propose_two_owners(Walk *walk, const State *state, const Cell *copy, Address original) {
    add(walk, state,
        (Candidate){CANDIDATE_TWO_OWNERS, copy->value, .site = walk_site(walk, NULL),
                    .place = cell_address(copy), .other_place = original});
}

void propose_still_held(Walk *walk, const State *state, const Term *object) {
    add(walk, state, (Candidate){CANDIDATE_STILL_HELD, object, .site = walk_site(walk, NULL)});
}
