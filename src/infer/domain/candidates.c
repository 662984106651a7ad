#include "infer/domain/candidates.h"

static bool is_leak(CandidateKind kind) {
    return kind <= CANDIDATE_KEPT_ARGUMENT;
}

/* Candidates that differ in this are kept apart until they are told. */
static uint32_t doubt(const Candidate *candidate) {
    return (candidate->holding.flags & (HELD_MAYBE_ABSENT | HELD_SURELY_USED)) |
           candidate->lacks_memory;
}

static const Span *cause(const Candidate *candidate) {
    const Site *site = is_leak(candidate->kind) ? candidate->object->origin : candidate->earlier;
    return site ? site->span : NULL;
}

/* Several paths, and several turns of a loop, come upon the same fault. */
static Candidate *add(Walk *walk, const State *state, Candidate candidate) {
    if (!walk->body || state->is_defensive)
        return NULL;
    const Holding *holding = state_holding(state, candidate.object);
    candidate.holding = holding ? *holding : (Holding){0};
    candidate.statement = walk->statement;
    candidate.trail = state->trail;
    candidate.lacks_memory = state->lacks_memory;
    if (!candidate.earlier && !is_leak(candidate.kind))
        candidate.earlier = candidate.holding.change;
    Candidate **link = &walk->candidates;
    for (; *link; link = &(*link)->next) {
        Candidate *known = *link;
        if (known->kind == candidate.kind && known->site->span == candidate.site->span &&
            cause(known) == cause(&candidate) && doubt(known) == doubt(&candidate) &&
            (cause(known) || known->object == candidate.object)) {
            return known;
        }
    }
    return *link = pool_copy(walk->pool, &candidate, sizeof candidate);
}

/* For what does no harm on a path that ends the process. */
static void add_tentative(Walk *walk, State *state, Candidate candidate) {
    candidate.is_tentative = true;
    Candidate *added = add(walk, state, candidate);
    if (added && added->is_tentative)
        state->losses = pool_copy(
            walk->pool, &(Loss){added, state->losses, NULL, false, walk->stamp}, sizeof(Loss));
}

static bool is_main(const Walk *walk) {
    return !walk->function->symbol->is_internal && !strcmp(walk->function->name, "main");
}

/* What `main` still holds when it returns does no harm. */
static bool ends_process(const Walk *walk) {
    return walk->body && is_main(walk) && !walk->node->is_in_loop;
}

Loss *losses_join(Walk *walk, Loss *a, Loss *b) {
    if (!b || b == a || b->is_confirmed)
        return a;
    return !a || a->is_confirmed
               ? b
               : pool_copy(walk->pool, &(Loss){.earlier = a, .other = b}, sizeof(Loss));
}

void losses_confirm(Loss *losses) {
    for (; losses && !losses->is_confirmed; losses = losses->earlier) {
        losses->is_confirmed = true;
        if (losses->candidate)
            losses->candidate->is_tentative = false;
        losses_confirm(losses->other);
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

void propose_leak(Walk *walk, State *state, const Holding *holding) {
    const Term *object = holding->object;
    /* A handle that is only looked at, and never named, is taken to be of a kind that needs no
     * release. */
    bool is_glimpsed = holding->flags & HELD_HANDLE && !object->name && !object->holder &&
                       holding->changed_at != walk->stamp;
    if (ends_process(walk) || is_glimpsed || is_left_to_callee(walk, state, object))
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
    if (!ends_process(walk))
        add_tentative(walk, state,
                      (Candidate){CANDIDATE_LOST_ELEMENTS, array, .site = walk_site(walk, inner)});
}

void propose_kept_reference(Walk *walk, const Exit *exit, const Holding *holding) {
    walk_move_to(walk, NULL, exit->span);
    if (!is_main(walk))
        add(walk, exit->state,
            (Candidate){CANDIDATE_KEPT_REFERENCE, holding->object, .site = walk_site(walk, NULL)});
}

void propose_kept_argument(Walk *walk, const Exit *exit, const Term *object, const Site *consumed) {
    walk_move_to(walk, NULL, exit->span);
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
