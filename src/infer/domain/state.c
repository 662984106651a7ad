#include "infer/domain/state.h"

#include <stdlib.h>

enum { SHORT_LIST = 24 };

static void *enlarge(States *states, const void *items, uint32_t count, uint32_t *capacity,
                     uint32_t wanted, size_t item_size) {
    *capacity = wanted + wanted / 2 + 8;
    states->taken += *capacity * item_size;
    return memcpy(pool_take(states->pool, *capacity * item_size), items, count * item_size);
}

State *state_new(States *states) {
    static max_align_t nothing;
    State *state = states->spare;
    if (state) {
        states->spare = state->next;
    } else {
        state = POOL_NEW(states->pool, State, 1);
#define X(Item, list) state->list.at = (Item *)&nothing;
        STATE_LISTS(X)
#undef X
    }
#define X(Item, list) .list = {state->list.at, 0, state->list.capacity},
    *state = (State){STATE_LISTS(X)};
#undef X
    return state;
}

State *state_copy(States *states, const State *state) {
    State *copy = state_new(states);
    State room = *copy;
    *copy = *state;
    copy->next = NULL;
#define X(Item, list)                                                                              \
    if (room.list.capacity < state->list.count)                                                    \
        room.list.at = enlarge(states, room.list.at, 0, &room.list.capacity, state->list.count,    \
                               sizeof(Item));                                                      \
    copy->list.at = memcpy(room.list.at, state->list.at, state->list.count * sizeof(Item));        \
    copy->list.capacity = room.list.capacity;
    STATE_LISTS(X)
#undef X
    return copy;
}

void state_discard(States *states, State *state) {
    state->next = states->spare;
    states->spare = state;
}

#define X(Item, list)                                                                              \
    Item *state_insert_##list(States *states, State *state, uint32_t index) {                      \
        if (state->list.count == state->list.capacity)                                             \
            state->list.at = enlarge(states, state->list.at, state->list.count,                    \
                                     &state->list.capacity, state->list.count, sizeof(Item));      \
        Item *item = &state->list.at[index];                                                       \
        if (index < state->list.count)                                                             \
            memmove(item + 1, item, (state->list.count - index) * sizeof(Item));                   \
        state->list.count++;                                                                       \
        return item;                                                                               \
    }
STATE_LISTS(X)
#undef X

/* Sets `index` to the first item for which `is_before` fails. */
#define SEARCH(index, list, item, is_before)                                                       \
    uint32_t index = 0;                                                                            \
    for (uint32_t left = (list).count; left;) {                                                    \
        uint32_t half = left / 2;                                                                  \
        const __typeof__(*(list).at) *item = &(list).at[index + half];                             \
        if (is_before) {                                                                           \
            index += half + 1;                                                                     \
            left -= half + 1;                                                                      \
        } else {                                                                                   \
            left = half;                                                                           \
        }                                                                                          \
    }

uint32_t state_cell_index(const State *state, const Term *base, int32_t offset) {
    SEARCH(index, state->cells, cell,
           cell->base == base ? cell->offset < offset : cell->base->id < base->id)
    return index;
}

Cell *state_cell(const State *state, const Term *base, int32_t offset) {
    uint32_t index = state_cell_index(state, base, offset);
    Cell *cell = &state->cells.at[index];
    return index < state->cells.count && cell->base == base && cell->offset == offset ? cell : NULL;
}

const Fill *state_fill(const State *state, const Term *base, int32_t offset) {
    for (uint32_t i = state->fills.count; i--;) {
        const Fill *fill = &state->fills.at[i];
        if (fill->base == base && fill->from <= offset && offset < fill->to)
            return fill;
    }
    return NULL;
}

static uint32_t holding_index(const State *state, const Term *object) {
    SEARCH(index, state->holdings, holding, holding->object->id < object->id)
    return index;
}

/* Comparing addresses in a short list beats following them in a search. */
Holding *state_find_holding(const State *state, const Term *object) {
    if (state->holdings.count <= SHORT_LIST) {
        EACH(Holding, holding, state->holdings)
            if (holding->object == object)
                return holding;
        return NULL;
    }
    uint32_t index = holding_index(state, object);
    Holding *holding = &state->holdings.at[index];
    return index < state->holdings.count && holding->object == object ? holding : NULL;
}

Holding *state_hold(States *states, State *state, const Term *object) {
    uint32_t index = holding_index(state, object);
    if (index == state->holdings.count || state->holdings.at[index].object != object) {
        *state_insert_holdings(states, state, index) = (Holding){.object = object};
        term_notes(object)->has_holding = true;
    }
    return &state->holdings.at[index];
}

int state_count_holders(const State *state, const Term *object) {
    int count = 0;
    EACH(const Cell, cell, state->cells) {
        const Term *value = cell->value;
        count +=
            (value->root == object && !(object->kind == TERM_FRESH && cell_points_back(cell))) ||
            (value->kind == TERM_EITHER && (value->a->root == object || value->b->root == object));
    }
    return count;
}

bool state_is_only_in_variables(const State *state, const Term *object) {
    EACH(const Cell, cell, state->cells)
        if (cell->value->root == object && cell->base->root->kind != TERM_LOCAL &&
            !cell_points_back(cell))
            return false;
    return true;
}

static uint32_t fact_index(const State *state, const Term *term) {
    SEARCH(index, state->facts, fact, fact->term->id < term->id)
    return index;
}

Fact *state_find_fact(const State *state, const Term *term) {
    uint32_t index = fact_index(state, term);
    Fact *fact = &state->facts.at[index];
    return index < state->facts.count && fact->term == term ? fact : NULL;
}

void state_set_fact(States *states, State *state, const Term *term, Range range) {
    uint32_t index = fact_index(state, term);
    if (index == state->facts.count || state->facts.at[index].term != term) {
        if (range_is_any(range))
            return;
        state_insert_facts(states, state, index)->term = term;
        term_notes(term)->has_fact = true;
    }
    state->facts.at[index].range = range;
}

/* The lists are nearly in order, which is insertion sort's best case. */
#define RESORT(Item, list, is_after)                                                               \
    for (uint32_t i = 1; i < (list).count; i++) {                                                  \
        Item item = (list).at[i], *place = &(list).at[i];                                          \
        for (; place > (list).at && (is_after); place--)                                           \
            *place = place[-1];                                                                    \
        *place = item;                                                                             \
    }

void state_sort(State *state) {
    RESORT(Cell, state->cells,
           place[-1].base == item.base ? place[-1].offset > item.offset
                                       : place[-1].base->id > item.base->id)
    RESORT(Holding, state->holdings, place[-1].object->id > item.object->id)
    RESORT(Fact, state->facts, place[-1].term->id > item.term->id)
    EACH(Holding, holding, state->holdings)
        term_notes(holding->object)->has_holding = true;
    EACH(Fact, fact, state->facts)
        term_notes(fact->term)->has_fact = true;
}
