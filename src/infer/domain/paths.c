#include "infer/domain/paths.h"

#include "infer/domain/candidates.h"
#include "infer/domain/join.h"

static uint32_t count_owned(const Walk *walk, const State *state) {
    uint32_t count = 0;
    if (walk->replay)
        return 0;
    EACH(const Holding, holding, state->holdings)
        count += holding->flags & HELD_OWNED;
    return count;
}

/* The link to the path, from `link` on, that is nearest to a state and nearer than `*distance`.
 * Only those are measured whose number of owned objects differs by `gap`. */
static State **nearest(Walk *walk, State **link, const State *state, uint32_t gap,
                       uint32_t *distance) {
    State **best = NULL;
    for (; *link && *distance; link = &(*link)->next) {
        if ((uint32_t)abs((int)(*link)->owned_count - (int)state->owned_count) != gap)
            continue;
        uint32_t measured = join_distance(walk, *link, state, *distance);
        if (measured < *distance) {
            *distance = measured;
            best = link;
        }
    }
    return best;
}

/* Which of two paths is the likelier to lead to a fault that is worth showing? */
static bool is_better(const State *a, const State *b) {
    if (a->is_defensive != b->is_defensive)
        return b->is_defensive;
    if (a->needs != b->needs)
        return a->needs < b->needs;

    return a->lacks_memory != b->lacks_memory ? b->lacks_memory : a->facts.count <= b->facts.count;
}

/* Replay must keep each path exact, so it drops one where a search would join two. */
static State *choose(Walk *walk, State *a, State *b) {
    if (!is_better(a, b))
        return choose(walk, b, a);
    walk->replay->is_partial = walk->replay->is_partial || join_distance(walk, a, b, 1);
    a->pending = pending_join(walk, a->pending, b->pending);
    a->arrived_at = MAX(a->arrived_at, b->arrived_at);
    state_discard(&walk->states, b);
    return a;
}

static void join_at(Walk *walk, State **link, State *state) {
    State *rest = (*link)->next;
    *link = walk->replay ? choose(walk, *link, state) : join(walk, *link, state);
    (*link)->next = rest;
    (*link)->owned_count = count_owned(walk, *link);
}

/* Joins two of the paths that agree on ownership, if there are any. */
static bool make_room(Walk *walk, Paths *paths) {
    for (State **one = &paths->first; *one && !paths->is_spread; one = &(*one)->next) {
        uint32_t distance = DISTANCE_NULLABLE;
        State **other = nearest(walk, &(*one)->next, *one, 0, &distance);
        if (!other)
            continue;
        State *removed = *other;
        *other = removed->next;
        join_at(walk, one, removed);
        paths->count--;
        return true;
    }
    paths->is_spread = true;
    return false;
}

void paths_add(Walk *walk, Paths *paths, State *state, Limits limits) {
    state->owned_count = count_owned(walk, state);
    uint32_t distance = paths->count < limits.soft ? 1 : DISTANCE_NULLABLE;
    State **link = nearest(walk, &paths->first, state, 0, &distance);
    if (!link && paths->count >= limits.hard && !make_room(walk, paths)) {
        distance = UINT32_MAX;
        for (uint32_t gap = 0; !link || gap == 1; gap++) {
            State **nearer = nearest(walk, &paths->first, state, gap, &distance);
            link = nearer ? nearer : link;
        }
    }
    if (link) {
        join_at(walk, link, state);
        return;
    }
    for (link = &paths->first; *link; link = &(*link)->next)
        continue;
    state->next = NULL;
    *link = state;
    paths->count++;
}
