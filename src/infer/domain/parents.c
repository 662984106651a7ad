#include "infer/domain/parents.h"

#include "infer/domain/path_condition.h"

/* A parent does not tell us when it releases what the child owns. */
static void escape_owned_contents(Walk *walk, State *state, const Term *child) {
    for (uint32_t i = 0; i < state->cells.count; i++) {
        const Cell *cell = &state->cells.at[i];
        if (cell->base->root == child && term_may_own(cell->value) &&
            !state_parent(state, cell->value->root))
            escape(walk, state, cell->value);
    }
}

void parent_set(Walk *walk, State *state, const Term *child, const Term *parent) {
    Holding *holding = child->kind == TERM_FRESH ? state_holding(state, child) : NULL;
    if (!holding) {
        escape(walk, state, child);
        return;
    }
    if (holding->flags & (HELD_ESCAPED | HELD_RELEASED))
        return;
    bool is_root = is_nothing(state, parent);
    holding->parent = is_root || !term_is_object(parent->root) ? NULL : parent->root;
    if (is_root && !(holding->flags & HELD_BORROWED)) {
        holding->flags |= HELD_OWNED;
        state->may_have_lost = true;
    } else if (holding->flags & HELD_OWNED) {
        holding->flags &= ~HELD_OWNED;
        term_notes(child)->was_given_up = true;
        escape_owned_contents(walk, state, child);
    }
}

void parent_release_children(Walk *walk, State *state, const Term *parent, Release how) {
    /* Releasing a new object adds no holding, so the rows stay where they are. */
    for (uint32_t i = 0; i < state->holdings.count; i++) {
        Holding *holding = &state->holdings.at[i];
        if (holding->parent != parent)
            continue;
        holding->parent = NULL;
        if (how.flags & HELD_MOVED || holding->flags & (HELD_ESCAPED | HELD_RELEASED))
            continue;
        holding->flags &= ~HELD_BORROWED;
        release(walk, state, holding->object, (Release){.inner = how.inner});
    }
}

void parents_prune(State *state) {
    EACH(Holding, holding, state->holdings) {
        const Term *parent = holding->parent;
        if (parent && !parent->is_input &&
            !(parent->kind == TERM_FRESH && state_holding(state, parent)))
            holding->parent = NULL;
    }
}
