#include "infer/siblings.h"

#include "infer/facts.h"
#include "infer/frame.h"
#include "infer/suspects.h"

/* One return reports a failure, and the other something else. */
static bool fails_unlike(Walk *walk, const State *state, const State *other) {
    const Cell *result = frame_result(walk, state), *theirs = frame_result(walk, other);
    if (!result || !theirs || result->value->kind != TERM_CONSTANT)
        return false;
    Range others = range_of(other, theirs->value);
    return !range_has(others, result->value->number) &&
           (result->value->number < 0 || theirs->value->is_pointer);
}

/* A reference that other paths drop again, or hand on with the object. */
static void check_reference(Walk *walk, const Exit *exit, const Holding *holding) {
    if (holding->references <= 0 || holding->flags & (HELD_ESCAPED | HELD_RELEASED | HELD_HANDLE) ||
        state_count_holders(exit->state, holding->object))
        return;
    for (const Exit *other = walk->exits; other; other = other->next) {
        const Holding *theirs = state_holding(other->state, holding->object);
        if (theirs && fails_unlike(walk, exit->state, other->state) &&
            (theirs->references > 0 ? theirs->flags & HELD_ESCAPED ||
                                          state_count_holders(other->state, holding->object)
                                    : theirs->flags & HELD_DROPPED)) {
            suspect_kept_reference(walk, exit, holding);
            return;
        }
    }
}

/* The address of a local stays in a place that another path has put right. */
static void check_left_address(Walk *walk, const Exit *exit, const Cell *cell) {
    const Term *dead = cell->value->root;
    if (dead->kind != TERM_DEAD || dead->origin->function != walk->function ||
        !cell->base->is_input)
        return;
    for (const Exit *other = walk->exits; other; other = other->next) {
        const Cell *theirs = state_cell(other->state, cell->base, cell->offset);
        if (theirs && (theirs->value->is_input || theirs->value->kind == TERM_UNKNOWN) &&
            other->span != exit->span) {
            walk_move_to(walk, NULL, exit->span);
            suspect_dangling(walk, exit->state, cell, dead);
            return;
        }
    }
}

void siblings_compare_exits(Walk *walk) {
    enum { MOST_EXITS = 200 };
    int count = 0;
    for (const Exit *exit = walk->exits; exit && ++count < MOST_EXITS; exit = exit->next) {
        const State *state = exit->state;
        EACH(const Holding, holding, state->holdings) {
            if (holding->object->is_input)
                check_reference(walk, exit, holding);
            else if ((holding->flags & (HELD_OWNED | HELD_COUNTED)) ==
                         (HELD_OWNED | HELD_COUNTED) &&
                     holding->references > state_count_holders(state, holding->object) &&
                     holding->change)
                suspect_kept_reference(walk, exit, holding);
        }
        EACH(const Cell, cell, state->cells)
            check_left_address(walk, exit, cell);
    }
}
