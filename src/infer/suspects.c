#include "infer/suspects.h"

static bool is_leak(SuspectKind kind) {
    return kind <= SUSPECT_KEPT_ARGUMENT;
}

/* Suspects that differ in this are kept apart until they are told. */
static uint32_t doubt(const Suspect *suspect) {
    return (suspect->holding.flags & (HELD_BLURRED | HELD_SURELY_USED)) | suspect->lacks_memory;
}

static const Span *cause(const Suspect *suspect) {
    const Site *site = is_leak(suspect->kind) ? suspect->object->origin : suspect->earlier;
    return site ? site->span : NULL;
}

/* Several paths, and several turns of a loop, come upon the same fault. */
static Suspect *add(Walk *walk, const State *state, Suspect suspect) {
    enum { MOST_SUSPECTS = 200 };
    if (!walk->body || state->is_farfetched)
        return NULL;
    const Holding *holding = state_holding(state, suspect.object);
    suspect.holding = holding ? *holding : (Holding){0};
    suspect.statement = walk->statement;
    suspect.trail = state->trail;
    suspect.lacks_memory = state->lacks_memory;
    if (!suspect.earlier && !is_leak(suspect.kind))
        suspect.earlier = suspect.holding.change;
    Suspect **link = &walk->suspects;
    for (int count = 0; *link; link = &(*link)->next) {
        Suspect *known = *link;
        if (known->kind == suspect.kind && known->site->span == suspect.site->span &&
            cause(known) == cause(&suspect) && doubt(known) == doubt(&suspect) &&
            (cause(known) || known->object == suspect.object)) {
            return known;
        }
        if (++count == MOST_SUSPECTS)
            return NULL;
    }
    return *link = pool_copy(walk->pool, &suspect, sizeof suspect);
}

/* For what does no harm on a path that ends the process. */
static void add_tentative(Walk *walk, State *state, Suspect suspect) {
    suspect.is_tentative = true;
    Suspect *added = add(walk, state, suspect);
    if (added && added->is_tentative)
        state->losses = pool_copy(
            walk->pool, &(Loss){added, state->losses, NULL, false, walk->stamp}, sizeof(Loss));
}

static bool is_main(const Walk *walk) {
    return !walk->function->symbol->is_internal && !strcmp(walk->function->name, "main");
}

/* What `main` still holds when it returns does no harm. */
static bool ends_process(const Walk *walk) {
    return walk->body && is_main(walk) && !walk->station->is_in_loop;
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
        if (losses->suspect)
            losses->suspect->is_tentative = false;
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

void suspect_leak(Walk *walk, State *state, const Holding *holding) {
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
                  (Suspect){SUSPECT_LEAK, object,
                            .site = walk_site(walk, with_holder ? holder->change->inner : NULL),
                            .lost_with_holder = with_holder});
}

void suspect_lost_elements(Walk *walk, State *state, const Term *array, const Site *inner) {
    if (!ends_process(walk))
        add_tentative(walk, state,
                      (Suspect){SUSPECT_LOST_ELEMENTS, array, .site = walk_site(walk, inner)});
}

void suspect_kept_reference(Walk *walk, const Exit *exit, const Holding *holding) {
    walk_move_to(walk, NULL, exit->span);
    if (!is_main(walk))
        add(walk, exit->state,
            (Suspect){SUSPECT_KEPT_REFERENCE, holding->object, .site = walk_site(walk, NULL)});
}

void suspect_kept_argument(Walk *walk, const Exit *exit, const Term *object, const Site *consumed) {
    walk_move_to(walk, NULL, exit->span);
    add(walk, exit->state,
        (Suspect){SUSPECT_KEPT_ARGUMENT, object, .site = walk_site(walk, NULL),
                  .earlier = consumed});
}

void suspect_stale_use(Walk *walk, const State *state, const Term *object, const Site *inner) {
    add(walk, state,
        (Suspect){SUSPECT_STALE_USE, object, .site = walk_site(walk, inner),
                  .earlier = object->kind == TERM_DEAD ? object->origin : NULL});
}

void suspect_aliased_use(Walk *walk, const State *state, const Term *object, const Site *release,
                         const Site *use) {
    const Site *earlier = walk_site(walk, release);
    add(walk, state,
        (Suspect){SUSPECT_STALE_USE, object, .site = walk_site(walk, use), .earlier = earlier});
}

void suspect_second_release(Walk *walk, State *state, const Term *object, const Site *inner) {
    Suspect suspect = {SUSPECT_SECOND_RELEASE, object, .site = walk_site(walk, inner)};
    /* What has taken it over releases it only if the process goes on. */
    if (state_flags(state, object) & HELD_RELEASED)
        add(walk, state, suspect);
    else
        add_tentative(walk, state, suspect);
}

void suspect_invalid_release(Walk *walk, const State *state, const Term *pointer, uint8_t family,
                             const Site *inner) {
    add(walk, state,
        (Suspect){SUSPECT_INVALID_RELEASE, pointer->root, pointer, .site = walk_site(walk, inner),
                  .family = family});
}

void suspect_dangling(Walk *walk, const State *state, const Cell *cell, const Term *dead) {
    add(walk, state,
        (Suspect){SUSPECT_DANGLING, dead, cell->base, .site = walk_site(walk, NULL),
                  .earlier = dead->origin});
}
