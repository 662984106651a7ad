#include "infer/execute/loops.h"

#include "infer/domain/objects.h"
#include "infer/domain/path_condition.h"

static const Term *widen_number(Walk *walk, State *state, const Cell *cell, int64_t key) {
    Range range = range_of(state, cell->value);
    const Term *value = term_intern(&walk->terms, TERM_UNKNOWN, 0, key, cell->base, NULL);
    const Term *bits = cell->value->kind == TERM_BINARY && cell->value->detail == OPERATOR_OR
                           ? cell->value->b
                           : cell->value;
    if (cell->stepping == STEP_SET_BITS && bits->kind == TERM_CONSTANT)
        return term_binary(&walk->terms, OPERATOR_OR, value, bits);
    if (cell->stepping == STEP_UP)
        state_set_fact(&walk->states, state, value,
                       (Range){range.low, INT64_MAX, range.holes & range_bit(0)});
    else if (cell->stepping >= STEP_SET_BITS && !range_has(range, 0))
        state_set_fact(&walk->states, state, value, RANGE_NOT_ZERO);
    else if (cell->stepping == STEP_DOWN)
        state_set_fact(&walk->states, state, value, range_between(INT64_MIN, range.high));
    return value;
}

static const Term *widen_pointer(Walk *walk, State *state, const Cell *cell, int64_t key,
                                 uint32_t since) {
    const Term *old = cell->value, *object = old->root, *value;
    const Holding *holding = state_holding(state, object);
    if (cell->stepping && term_is_object(object)) {
        bool is_past_start = cell->stepping == STEP_UP && old->kind == TERM_PLUS &&
                             old->number > 0 && old->a == object;
        value = term_intern(&walk->terms, TERM_WITHIN, is_past_start, key, object, NULL);
    } else if (object->kind == TERM_LOAD && object->is_input && object->a->kind != TERM_GLOBAL &&
               !(holding && holding->flags & HELD_RELEASED)) {
        /* `p = p->next` */
        value = term_intern(&walk->terms, TERM_INSIDE, 0, key, term_outermost(object), NULL);
        term_notes(value)->slot = object->slot;
        term_notes(value)->name = object->name;
        value = term_plus(&walk->terms, term_as_pointer(value),
                          old->kind == TERM_PLUS ? old->number : 0);
    } else if (object->kind == TERM_FRESH && holding && holding->changed_at < since &&
               object->holder && object->holder->kind == TERM_FRESH &&
               cell->base->kind == TERM_LOCAL && !(holding->flags & HELD_RELEASED)) {
        /* A walk along a list that we built, and whose length we only guessed. */
        escape(walk, state, old);
        return term_as_pointer(term_intern(&walk->terms, TERM_UNKNOWN, 0, key, cell->base, NULL));
    } else {
        return old;
    }
    if (value->kind != TERM_PLUS && !range_has(range_of(state, old), 0))
        state_set_fact(&walk->states, state, value, RANGE_NOT_ZERO);
    return is_nothing(state, old) ? old : value;
}

void widen(Walk *walk, State *state, uint32_t since, bool is_last) {
    walk_blame(walk, ENDING_LOOP, NULL);
    EACH(Holding, holding, state->holdings)
        if (holding->changed_at >= since) {
            holding->flags &= ~HELD_AT_RISK;
            /* A loop that released what it read has moved on, by a link that we may have missed. */
            if (holding->object->kind == TERM_LOAD && holding->object->name)
                holding->aliased_slots = UINT64_MAX;
        }
    for (uint32_t i = 0; i < state->cells.count; i++) {
        Cell *cell = &state->cells.at[i];
        if (cell->written_at < since)
            continue;
        int64_t key = walk_key(walk, (cell->base->id * 64 + (uint32_t)cell->offset / 8) & 0xffffff);
        if (cell->value->is_pointer) {
            if (cell->stepping || cell->base->kind == TERM_LOCAL)
                cell->value = widen_pointer(walk, state, cell, key, since);
        } else if (!cell->value->has_fresh && (cell->stepping || (is_last && !cell->is_literal))) {
            cell->value = widen_number(walk, state, cell, key);
        }
    }
}

void mark_passed_over(State *state, uint32_t since) {
    EACH(const Cell, taken, state->cells) {
        const Holding *gone = taken->base->kind == TERM_FRESH && taken->slot
                                  ? state_holding(state, taken->value)
                                  : NULL;
        if (!gone || !(gone->flags & HELD_RELEASED) || gone->changed_at < since)
            continue;
        EACH(const Cell, cell, state->cells) {
            Holding *left = cell->base == taken->base && cell->slot && cell->written_at < since
                                ? state_holding(state, cell->value)
                                : NULL;
            if (left && left->flags & HELD_OWNED && state_count_holders(state, cell->value) == 1)
                left->flags |= HELD_PASSED_OVER;
        }
    }
}

void unmark_passed_over(State *state) {
    EACH(Holding, holding, state->holdings)
        holding->flags &= ~HELD_PASSED_OVER;
}

void apply_sweeps(Walk *walk, State *state, const Sweep *sweeps) {
    walk_blame(walk, ENDING_LOOP, NULL);
    for (const Sweep *sweep = sweeps; sweep; sweep = sweep->earlier)
        if (sweep->object->kind != TERM_FRESH || state_holding(state, sweep->object))
            take_from(walk, state, sweep->object, sweep->slot);
}
