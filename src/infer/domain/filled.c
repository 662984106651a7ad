#include "infer/domain/filled.h"

#include "infer/domain/objects.h"

enum { CONTENTS_KEY = 0xf00000, CONTENTS_KEYS = 0xf0000 };

static bool is_pointer_field(const Walk *walk, Slot slot) {
    const Member *member = slot_member(walk->program, slot);
    return member && member_type(member)->kind == TYPE_POINTER;
}

static const Cell *owning_cell(const Walk *walk, const State *state, const Term *local) {
    for (uint32_t i = state_cell_index(state, local, INT32_MIN);
         i < state->cells.count && state->cells.at[i].base == local; i++)
        if (is_pointer_field(walk, state->cells.at[i].slot) &&
            state_flags(state, state->cells.at[i].value) & HELD_OWNED)
            return &state->cells.at[i];
    return NULL;
}

void filled_note(Walk *walk, State *state, const Term *local) {
    const Cell *cell =
        local->kind == TERM_LOCAL && local->name && !(state_flags(state, local) & HELD_FILLED)
            ? owning_cell(walk, state, local)
            : NULL;
    /* One that the function stored there itself may well be released by its own name. */
    if (!cell || state_count_holders(state, cell->value) > 1 || cell->value->name ||
        !cell->value->origin || cell->value->origin->span != walk_outermost(walk).span)
        return;
    term_notes(local)->slot = cell->slot;
    const Site *origin = cell->value->origin;
    Holding *holding = walk_hold(walk, state, local);
    holding->flags |= HELD_FILLED;
    holding->change = origin;
    holding->changed_at = walk->stamp;
}

void filled_restore(Walk *walk, State *state, const Holding *before) {
    /* What fails to grow a buffer tends to release it. */
    if (state->lacks_memory && !owning_cell(walk, state, before->object))
        return;
    Holding *holding = walk_hold(walk, state, before->object);
    holding->flags |= HELD_FILLED;
    holding->change = before->change;
    holding->changed_at = before->changed_at;
}

void filled_refute(State *state, const Term *pointer) {
    EACH(Holding, holding, state->holdings) {
        if (!(holding->flags & HELD_FILLED))
            continue;
        bool is_held = pointer->source == holding->object;
        EACH(const Cell, cell, state->cells)
            is_held |= cell->base == holding->object && cell->value == pointer;
        if (is_held)
            holding->flags &= ~HELD_FILLED;
    }
}

/* Code that runs later may clean it up through that pointer. */
static bool is_held_outside(const State *state, const Term *local) {
    EACH(const Cell, cell, state->cells)
        if (cell->value->root == local && cell->base->root->kind != TERM_LOCAL)
            return true;
    return false;
}

void filled_end(Walk *walk, State *state, const Term *local) {
    Holding *holding = state_holding(state, local);
    if (!holding || !(holding->flags & HELD_FILLED))
        return;
    holding->flags &= ~HELD_FILLED;
    Holding filled = *holding;
    if (owning_cell(walk, state, local) || is_held_outside(state, local))
        return;
    Term *contents = term_notes(acquire(
        walk, state, CONTENTS_KEY + (uint32_t)local->number % CONTENTS_KEYS, FAMILY_ANY, NULL));
    contents->origin = filled.change;
    contents->holder = local;
    contents->slot = local->slot;
    state_holding(state, contents)->changed_at = filled.changed_at;
}
