#include "infer/summary/prune.h"

#include "infer/domain/collect.h"
#include "infer/domain/memory.h"
#include "infer/domain/objects.h"
#include "infer/domain/parents.h"
#include "infer/domain/path_condition.h"

enum {
    MOST_NUMBERS = 8,
    MOST_POINTERS = 24,
    MOST_FRESH = 12,
    MOST_USES = 8,
    MOST_EFFECTS = 24,
    MOST_FACTS = 8,
    BUSY_SLOTS = 40,
};

/* Was it read from memory that may have been changed, unseen, since the function was entered? */
static bool may_be_newer(const State *state, const Term *term) {
    if (!term || term->kind == TERM_CONSTANT)
        return false;
    if (term->kind == TERM_LOAD) {
        uint32_t flags = state_flags(state, term->a->root);
        if (flags & HELD_ESCAPED || (flags & HELD_HAVOCKED && !term->is_pointer && !term->slot) ||
            (flags & HELD_CLOBBERED && !term->slot) || (term->slot && term->was_read_late))
            return true;
    }
    return may_be_newer(state, term->a) || may_be_newer(state, term->b);
}

/* A counted object that was found somewhere, and that we hold a reference to, is as good as new. */
static const Term *as_reference(Walk *walk, State *state, const Term *object) {
    Holding *holding = state_holding(state, object);
    if (!holding || holding->references <= 0 || object->kind == TERM_FRESH ||
        object->kind == TERM_PARAMETER || holding->flags & (HELD_HANDLE | HELD_ESCAPED) ||
        state_count_holders(state, object) > 1)
        return NULL;
    const Site *raised = holding->change;
    holding->references--;
    const Term *fresh =
        term_intern(&walk->terms, TERM_FRESH, FAMILY_ANY, -(int64_t)object->id - 1, NULL, NULL);
    term_notes(term_as_pointer(fresh))->origin = raised;
    *walk_hold(walk, state, fresh) =
        (Holding){.object = fresh, .flags = HELD_OWNED | HELD_REFERENCE, .references = 1};
    state_set_fact(&walk->states, state, fresh, RANGE_NOT_ZERO);
    return fresh;
}

static const Term *exported(Walk *walk, State *state, const Term *value, int depth) {
    Terms *terms = &walk->terms;
    const Term *object = value->root, *result;
    if (value->kind <= TERM_FUNCTION || value->kind == TERM_FRESH || value->kind == TERM_DEAD)
        return value;
    Range range = range_of(state, value);
    if (range_is_single(range) && !value->has_fresh &&
        (value->kind != TERM_PARAMETER || value->is_pointer))
        return term_constant(terms, range.low);
    if (value->is_input &&
        (value->is_pointer ? value->kind != TERM_BINARY : !may_be_newer(state, value)))
        return value;
    int64_t key = walk_key(walk, value->id & 0xffffff);
    if ((value->kind == TERM_UNKNOWN && !value->a) ||
        (value->kind == TERM_INSIDE && value->a->is_input && !value->b))
        return value;
    if (value->kind == TERM_PLUS && value->is_pointer && value->a == object)
        return term_plus(terms, exported(walk, state, object, depth), value->number);
    if (value != object && value->is_pointer && (object->is_input || object->kind == TERM_FRESH) &&
        term_is_object(object)) {
        result = value->kind == TERM_WITHIN ? value
                                            : term_intern(terms, TERM_WITHIN, 0, key, object, NULL);
    } else if (value->kind == TERM_EITHER && depth < 2 && (value->is_pointer || value->has_fresh)) {
        /* Callers could not tell on which paths it is theirs. */
        if (state_flags(state, value->a->root) & HELD_OWNED ||
            state_flags(state, value->b->root) & HELD_OWNED)
            escape(walk, state, value);
        result =
            term_rebuild(terms, value, value->number, exported(walk, state, value->a, depth + 1),
                         exported(walk, state, value->b, depth + 1));
    } else if (value->is_pointer && object->source && object->source->is_input) {
        result = term_as_pointer(term_intern(terms, TERM_INSIDE, 0, key, object->source, NULL));
        term_notes(result)->slot = object->slot;
    } else {
        if (value->is_pointer || value->kind == TERM_EITHER)
            escape(walk, state, value);
        result = term_leaf(terms, TERM_UNKNOWN, key);
        term_notes(result)->is_pointer = value->is_pointer;
    }
    if (result != value && result->kind != TERM_CONSTANT)
        state_set_fact(&walk->states, state, result, range);
    return result;
}

static void drop_cell(Walk *walk, State *state, uint32_t index) {
    Cell *cell = &state->cells.at[index];
    const Term *object = cell->base->root;
    note_unlisted_write(walk, state, cell);
    EACH(Fill, fill, state->fills)
        if (fill->base == object && fill->content == walk->terms.zero)
            fill->content =
                term_intern(&walk->terms, TERM_INSIDE, 0, walk_key(walk, 0), object, NULL);
    forget_cell(walk, state, index);
    cell->bits = 0;
}

static bool is_understood(const Term *base) {
    return base == base->root && (base->is_input || term_is_private(base));
}

/* A function that disturbs much is high in the call graph, where details cost most and tell least.
 */
static bool is_busy(const Walk *walk) {
    return slots_count(&walk->disturbs) > BUSY_SLOTS;
}

static bool names_object(const State *state, const Term *value) {
    const Term *root = value->root;
    return root->kind == TERM_DEAD ||
           (root->kind == TERM_FRESH && state_flags(state, root) & (HELD_OWNED | HELD_RELEASED)) ||
           (term_is_argument(root) && root->is_pointer &&
            !(state_flags(state, root) & HELD_ESCAPED));
}

/* A number that is not zero, in a record that has just got a buffer. */
static bool is_capacity(const State *state, const Cell *cell) {
    if (cell->value->is_pointer || cell->value->kind != TERM_UNKNOWN ||
        range_has(range_of(state, cell->value), 0))
        return false;
    EACH(const Cell, other, state->cells)
        if (other->base == cell->base && state_flags(state, other->value) & HELD_OWNED)
            return true;
    return false;
}

/* Would a caller learn little more from the cell than that its slot is written? */
static bool is_vague(const State *state, const Cell *cell, bool is_busy) {
    const Term *value = cell->value, *base = cell->base;
    bool is_near = base->kind == TERM_PARAMETER || base->kind == TERM_FRESH;
    if (is_near && !cell->slot && !cell->offset)
        return false;

    if (is_near && is_capacity(state, cell))
        return false;
    if (is_busy && !is_near && (base->kind != TERM_GLOBAL || value->root->kind != TERM_PARAMETER) &&
        value->root->kind != TERM_DEAD)
        return true;
    if (names_object(state, value))
        return base->depth > 1 && value->root->kind != TERM_DEAD;
    if (base->depth > 1 || (base->depth && term_outermost(base)->kind == TERM_GLOBAL))
        return true;
    if (is_busy || state_flags(state, term_outermost(base)) & HELD_ESCAPED)
        return value->kind != TERM_CONSTANT ||
               (cell->bits != POINTER_BITS && base->kind != TERM_FRESH);
    if (value->is_pointer)
        return !value->is_input && value->kind != TERM_LITERAL && value->kind != TERM_WITHIN &&
               value->root->kind != TERM_FRESH;
    return value->kind != TERM_CONSTANT && value->kind != TERM_PARAMETER &&
           value->kind != TERM_LOAD && (value->kind != TERM_PLUS || base->kind == TERM_GLOBAL);
}

static void prune_cells(Walk *walk, State *state) {
    uint32_t numbers = 0, pointers = 0;
    bool busy = is_busy(walk);
    for (uint32_t i = 0; i < state->cells.count; i++) {
        Cell *cell = &state->cells.at[i];
        const Term *value = cell->value;
        const Fill *fill = state_fill(state, cell->base, cell->offset);
        bool is_unchanged = value->kind == TERM_LOAD && value->a == cell->base &&
                            value->number == cell->offset && !fill;
        bool is_idle = cell->base->kind == TERM_FRESH &&
                       (fill && fill->content == walk->terms.zero
                            ? value == fill->content
                            : value->kind == TERM_UNKNOWN && !value->has_fact);
        if (is_unchanged || is_idle || !is_understood(cell->base)) {
            cell->bits = 0;
            continue;
        }
        const Term *reference =
            cell->base->kind == TERM_LOCAL || (cell->base->kind == TERM_PARAMETER && !cell->slot)
                ? as_reference(walk, state, value->root)
                : NULL;
        cell->value = reference ? reference : exported(walk, state, value, 0);
        if (cell->base->kind == TERM_LOCAL) { /* Callers test a result for themselves. */
            if (cell->value->kind == TERM_FRESH)
                walk_hold(walk, state, cell->value)->flags &= ~HELD_MAYBE_ABSENT;
            continue;
        }
        bool is_pointer = cell->bits == POINTER_BITS &&
                          (cell->value->is_pointer || cell->value == walk->terms.zero);
        if (is_vague(state, cell, busy) ||
            (cell->value->root->kind != TERM_FRESH && cell->slot &&
             (is_pointer ? ++pointers > MOST_POINTERS : ++numbers > MOST_NUMBERS)))
            drop_cell(walk, state, i);
    }
    KEEP_IF(Cell, cell, state->cells, cell->bits);
}

/* A large structure of new objects is cut at its deepest. */
static void prune_fresh(Walk *walk, State *state) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < state->cells.count; i++)
        if (state->cells.at[i].value->root->kind == TERM_FRESH &&
            state->cells.at[i].base->kind != TERM_LOCAL &&
            state->cells.at[i].value->root != state->cells.at[i].base && ++count > MOST_FRESH)
            drop_cell(walk, state, i);
    /* What an escaped object holds has escaped too, and is of no use to the caller. */
    KEEP_IF(Cell, cell, state->cells,
            cell->bits &&
                !(cell->base->kind == TERM_FRESH && state_flags(state, cell->base) & HELD_ESCAPED));
}

static bool is_worth_telling(const Holding *holding) {
    return holding->flags & ~(HELD_USED | HELD_SURELY_USED | HELD_HANDLE | HELD_IDLE | HELD_KEPT) ||
           holding->references;
}

static bool is_vague_holding(const Walk *walk, const State *state, const Holding *holding,
                             bool is_busy) {
    const Term *object = holding->object;
    bool is_remote = object->depth > 1 || object->a->root->kind == TERM_GLOBAL;
    if (holding->flags & (HELD_RELEASED | HELD_ELEMENTS) || holding->references)
        return (is_busy && is_remote) || holding->flags & HELD_UNSURE ||
               (slots_have(&walk->disturbs, object->slot) &&
                !state_cell(state, object->a, (int32_t)object->number) &&
                !(state_flags(state, object->a->root) & HELD_RELEASED));
    return (is_remote && !state_cell(state, object->a, (int32_t)object->number)) ||
           state_flags(state, object->a->root) & HELD_ESCAPED;
}

static void prune_holdings(Walk *walk, State *state) {
    uint32_t uses = 0, effects = 0;
    bool busy = is_busy(walk);
    for (uint32_t i = 0; i < state->holdings.count; i++) {
        Holding *holding = &state->holdings.at[i];
        const Term *object = holding->object;
        holding->flags &= object->kind == TERM_GLOBAL ? HELD_ELEMENTS : ~HELD_AT_RISK;
        if (!object->is_input || object->kind != TERM_LOAD)
            continue;
        if (!is_worth_telling(holding)) {
            if (!(holding->flags & HELD_USED) || may_be_newer(state, object) ||
                (busy && object->a->kind == TERM_GLOBAL) || ++uses > MOST_USES)
                holding->flags = 0;
        } else if (object->kind == TERM_LOAD && object->slot &&
                   (++effects > MOST_EFFECTS || is_vague_holding(walk, state, holding, busy))) {
            if (object->a->kind == TERM_PARAMETER && effects <= MOST_EFFECTS &&
                !(state_flags(state, object->a) & HELD_ESCAPED)) {
                *holding = (Holding){.object = object, .flags = HELD_ESCAPED};
                continue;
            }
            slots_add(&walk->disturbs, object->slot);
            *holding = (Holding){.object = object};
            uint32_t count = state->holdings.count;
            mark_input(walk, state, object, HELD_CLOBBERED);
            i += state->holdings.count - count;
        }
    }
    KEEP_IF(Holding, holding, state->holdings,
            holding->object->kind == TERM_FRESH ||
                (holding->object->is_input && (holding->flags || holding->references)));
}

/* Facts about parameters come first, then those about what they point to, and globals last. */
static void prune_facts(Walk *walk, State *state) {
    KEEP_IF(Fact, fact, state->facts,
            fact->term->is_input
                ? !may_be_newer(state, fact->term)
                : fact->term->seen_mark == walk->mark && fact->term->kind != TERM_BINARY &&
                      fact->term->kind != TERM_LOAD);
    uint32_t count = 0;
    for (int depth = 0; depth < DEEPEST_TERM; depth++)
        EACH(Fact, fact, state->facts) {
            if (!fact->term->is_input || fact->term->depth != depth)
                continue;
            /* That a pointer is NULL excuses not releasing it, so there is more room for those. */
            uint32_t most =
                fact->term->is_pointer && range_is(fact->range, 0) ? 3 * MOST_FACTS : MOST_FACTS;
            if (++count > most)
                fact->range = RANGE_ANY;
        }
    KEEP_IF(Fact, fact, state->facts, !range_is_any(fact->range));
}

/* The function tests the field that it overwrites, but no fact is left to say how. */
static void keep_tested_values(Walk *walk, State *state) {
    for (uint32_t i = 0; i < state->cells.count; i++) {
        const Cell *cell = &state->cells.at[i];
        const Term *old = cell->base->is_input
                              ? term_load(&walk->terms, cell->base, cell->offset, cell->slot)
                              : NULL;
        if (old && old->has_fact && old->is_input && !state_fact(state, old) &&
            !(state_flags(state, old) & HELD_RELEASED) &&
            (old->is_pointer || cell->value->has_fresh))
            walk_hold(walk, state, old)->flags |= HELD_ESCAPED;
    }
}

static void prune_fills(Walk *walk, State *state) {
    /* Not an UNKNOWN itself, for a state is pruned again after each join of outcomes. */
    const Term *unknown = term_intern(&walk->terms, TERM_INSIDE, 0, 0,
                                      term_leaf(&walk->terms, TERM_UNKNOWN, 0), NULL);
    KEEP_IF(Fill, fill, state->fills,
            is_understood(fill->base) && fill->content->kind != TERM_UNKNOWN &&
                (fill->content == walk->terms.zero || fill->to != WHOLE_OBJECT));
    EACH(Fill, fill, state->fills)
        fill->content = fill->content == walk->terms.zero ? fill->content : unknown;
}

void prune(Walk *walk, State *state) {
    walk_blame(walk, ENDING_SUMMARY_LIMIT, NULL);
    prune_cells(walk, state);
    prune_fresh(walk, state);
    prune_fills(walk, state);
    collect_orphans(walk, state);
    collect_garbage(walk, state, NO_POSITION);
    prune_facts(walk, state);
    keep_tested_values(walk, state);
    prune_holdings(walk, state);
    parents_prune(state);
}
