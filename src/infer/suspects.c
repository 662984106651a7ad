#include "infer/suspects.h"

static bool is_leak(SuspectKind kind) {
    return kind <= SUSPECT_KEPT_ARGUMENT;
}

/* Lower is more convincing. */
static int doubt(const Suspect *suspect) {
    return 2 * !!(suspect->holding.flags & HELD_BLURRED) + suspect->lacks_memory;
}

static const Span *cause(const Suspect *suspect) {
    const Site *site = is_leak(suspect->kind) ? suspect->object->origin : suspect->earlier;
    return site ? site->span : NULL;
}

/* Several paths, and several turns of a loop, come upon the same fault: the best witness stays. */
static void add(Walk *walk, const State *state, Suspect suspect) {
    enum { MOST_SUSPECTS = 200 };
    if (!walk->body)
        return;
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
            cause(known) == cause(&suspect) && (cause(known) || known->object == suspect.object)) {
            suspect.next = known->next;
            if (doubt(&suspect) < doubt(known))
                *known = suspect;
            return;
        }
        if (++count == MOST_SUSPECTS)
            return;
    }
    *link = pool_copy(walk->pool, &suspect, sizeof suspect);
}

static bool is_main(const Walk *walk) {
    return !walk->function->symbol->is_internal && !strcmp(walk->function->name, "main");
}

/* What is still held when the process ends does no harm. */
static bool ends_process(const Walk *walk) {
    return walk->station &&
           (!walk->station->can_return || (is_main(walk) && !walk->station->is_in_loop));
}

void suspect_leak(Walk *walk, const State *state, const Holding *holding) {
    const Term *object = holding->object;
    if (ends_process(walk) && !walk->station->is_in_loop)
        return;
    const Holding *holder = object->holder ? state_holding(state, object->holder->root) : NULL;
    bool with_holder = holder && holder->flags & HELD_RELEASED && holder->changed_at == walk->stamp;
    add(walk, state,
        (Suspect){SUSPECT_LEAK, object,
                  .site = walk_site(walk, with_holder ? holder->change->inner : NULL),
                  .lost_with_holder = with_holder});
}

void suspect_lost_elements(Walk *walk, const State *state, const Term *array, const Site *inner) {
    if (!ends_process(walk))
        add(walk, state, (Suspect){SUSPECT_LOST_ELEMENTS, array, .site = walk_site(walk, inner)});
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

void suspect_second_release(Walk *walk, const State *state, const Term *object, const Site *inner) {
    add(walk, state, (Suspect){SUSPECT_SECOND_RELEASE, object, .site = walk_site(walk, inner)});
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
