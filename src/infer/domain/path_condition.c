#include "infer/domain/path_condition.h"

#include "infer/domain/filled.h"
#include "infer/domain/handles.h"
#include "infer/domain/objects.h"

#define RANGE_ADDRESS range_between(1, INT64_MAX)

enum {
    LAST_STANDARD_STREAM = 2,
    LAST_SMALL_CODE = 4095 /* in a pointer, where no object lies */
};

static bool is_comparison(const Term *term) {
    return term->kind == TERM_BINARY && term->detail >= OPERATOR_EQUAL;
}

static bool is_fixed_address(const Term *root) {
    return root->kind == TERM_LITERAL || root->kind == TERM_FUNCTION || root->kind == TERM_GLOBAL ||
           root->kind == TERM_LOCAL;
}

/* Is it sure that `other`, another root, does not point into the object? */
static bool excludes_alias(const State *state, const Term *root, const Term *other) {
    if (!term_is_private(root) || other->kind == TERM_EITHER)
        return is_fixed_address(root) && is_fixed_address(other) && other->kind != TERM_LITERAL;
    if (state_flags(state, other) & HELD_RELEASED ||
        state_flags(state, root) & (HELD_RELEASED | HELD_REFERENCE | HELD_HANDLE))
        return false;
    if (root->kind == TERM_FRESH && family_is_integer(root->detail))
        return other->kind == TERM_FRESH || other->kind == TERM_PARAMETER;
    return is_fixed_address(other) || other->kind == TERM_FRESH || other->kind == TERM_PARAMETER ||
           (state_is_confined(state, root) && other->is_input);
}

static const Term *without_offset(const Term *term, int64_t *offset) {
    *offset = term->kind == TERM_PLUS ? term->number : 0;
    return term->kind == TERM_PLUS ? term->a : term;
}

/* 1 or 0 when the comparison is settled, else both. */
static Range compare(const State *state, Operator operation, const Term *a, const Term *b) {
    int64_t left = 0, right = 0;
    Range of_a, of_b;
    if (without_offset(a, &left) == without_offset(b, &right)) {
        of_a = range_between(left, left);
        of_b = range_between(right, right);
    } else if (operation <= OPERATOR_NOT_EQUAL && a->root != b->root && b->kind != TERM_CONSTANT &&
               a->kind != TERM_CONSTANT &&
               (excludes_alias(state, a->root, b->root) ||
                excludes_alias(state, b->root, a->root))) {
        return range_between(operation == OPERATOR_NOT_EQUAL, operation == OPERATOR_NOT_EQUAL);
    } else {
        of_a = range_of(state, a);
        of_b = range_of(state, b);
    }
    bool can_hold = range_overlaps(of_a, range_satisfying(operation, of_b));
    bool can_fail = range_overlaps(of_a, range_satisfying(operator_negated(operation), of_b));
    if (operation <= OPERATOR_NOT_EQUAL && range_is_single(of_a) && range_is(of_b, of_a.low))
        return range_between(operation == OPERATOR_EQUAL, operation == OPERATOR_EQUAL);
    return range_between(can_hold && !can_fail, can_hold);
}

/* What tests of other bits of the same flags say about `flags & mask`. */
static Range range_of_masked(const State *state, const Term *flags, int64_t mask) {
    int64_t unknown_bits = mask;
    EACH(const Fact, fact, state->facts) {
        const Term *test = fact->term;
        if (test->a != flags || test->kind != TERM_BINARY || test->detail != OPERATOR_AND ||
            test->b->kind != TERM_CONSTANT)
            continue;
        if (range_is(fact->range, 0))
            unknown_bits &= ~test->b->number;
        else if (!range_has(fact->range, 0) && !(test->b->number & ~mask))
            return range_between(1, mask);
    }
    return range_between(0, unknown_bits);
}

static Range range_of_binary(const State *state, const Term *term) {
    if (is_comparison(term))
        return compare(state, term->detail, term->a, term->b);
    Range a = range_of(state, term->a), b = range_of(state, term->b);
    switch (term->detail) {
    case OPERATOR_AND:
        if (range_is_single(a) && range_is_single(b))
            return range_between(a.low & b.low, a.low & b.low);
        if (term->b->kind == TERM_CONSTANT && b.low > 0)
            return range_of_masked(state, term->a, b.low);
        /* Rounding down to a power of two. */
        if (term->b->kind == TERM_CONSTANT && b.low < 0 && a.low >= -b.low)
            return range_between(1, a.high);
        return b.low >= 0 ? range_between(0, b.high) : RANGE_ANY;
    case OPERATOR_OR:
        if (range_is(a, 0) || range_is(b, 0))
            return range_is(a, 0) ? b : a;
        return range_has(a, 0) && range_has(b, 0) ? RANGE_ANY : RANGE_NOT_ZERO;
    case OPERATOR_SUBTRACT:
        if (range_is(a, 0) && b.high != INT64_MIN)
            return range_tidy((Range){b.high == INT64_MAX ? INT64_MIN : -b.high,
                                      b.low == INT64_MIN ? INT64_MAX : -b.low,
                                      range_has(b, 0) ? 0 : range_bit(0)});
        return RANGE_ANY;
    case OPERATOR_DIVIDE:
    case OPERATOR_REMAINDER:
    case OPERATOR_SHIFT_RIGHT:
        return a.low >= 0 && b.low >= 0 ? range_between(0, a.high) : RANGE_ANY;
    case OPERATOR_SHIFT_LEFT:
        return range_has(a, 0) ? RANGE_ANY : RANGE_NOT_ZERO;
    case OPERATOR_ADD:
    case OPERATOR_MULTIPLY:
        if (a.low < 0 || b.low < 0)
            return term->detail == OPERATOR_MULTIPLY && !range_has(a, 0) && !range_has(b, 0)
                       ? RANGE_NOT_ZERO
                       : RANGE_ANY;
        return range_between(term->detail == OPERATOR_ADD ? MAX(a.low, b.low) : a.low && b.low,
                             INT64_MAX);
    default:
        return RANGE_ANY;
    }
}

Range range_of(const State *state, const Term *term) {
    Range range = RANGE_ANY;
    switch (term->kind) {
    case TERM_CONSTANT:
        return range_between(term->number, term->number);
    case TERM_LITERAL:
    case TERM_FUNCTION:
    case TERM_GLOBAL:
    case TERM_LOCAL:
    case TERM_DEAD:
    case TERM_VARARGS:
    case TERM_ELEMENT:
        return RANGE_ADDRESS;
    case TERM_PLUS:
        if (!term->is_pointer)
            return range_shift(range_of(state, term->a), term->number);
        return RANGE_ADDRESS;
    case TERM_BINARY:
        range = range_of_binary(state, term);
        break;
    case TERM_FRESH: /* never one of the codes of failure that some keep in pointers */
        range = term->is_pointer ? range_between(0, INT64_MAX) : range;
        break;
    default:
        break;
    }
    const Fact *fact = state_fact(state, term);
    if (!fact)
        return range;
    Range both = range_meet(range, fact->range);
    return range_is_empty(both) ? fact->range : both;
}

bool is_nothing(const State *state, const Term *value) {
    if (value->kind == TERM_CONSTANT)
        return value->number <= 0;
    const Fact *fact = state_fact(state, value);
    return fact && fact->range.high <= (value->is_pointer ? 0 : -1);
}

bool is_absent(const State *state, const Term *object) {
    for (; object; object = term_parent(object))
        if (is_nothing(state, object))
            return true;
    return false;
}

static const Term *replaced(Terms *terms, const Term *term, const Term *from, const Term *to) {
    if (term == from)
        return to;
    if (!term || !term->has_fresh || term->id < from->id || !term->a)
        return term;
    const Term *a = replaced(terms, term->a, from, to), *b = replaced(terms, term->b, from, to);
    return a == term->a && b == term->b ? term : term_rebuild(terms, term, term->number, a, b);
}

void substitute(Walk *walk, State *state, const Term *from, const Term *to) {
    Terms *terms = &walk->terms;
    EACH(Cell, cell, state->cells) {
        cell->base = replaced(terms, cell->base, from, to);
        cell->value = replaced(terms, cell->value, from, to);
    }
    EACH(Fill, fill, state->fills) {
        fill->base = replaced(terms, fill->base, from, to);
        fill->content = replaced(terms, fill->content, from, to);
    }
    EACH(Holding, holding, state->holdings) {
        holding->object = replaced(terms, holding->object, from, to);
        holding->parent = replaced(terms, holding->parent, from, to);
    }
    EACH(Fact, fact, state->facts)
        fact->term = replaced(terms, fact->term, from, to);
    KEEP_IF(Cell, cell, state->cells,
            cell->base->kind > TERM_CONSTANT && cell->base->kind != TERM_PLUS);
    KEEP_IF(Fill, fill, state->fills, fill->base->kind != TERM_CONSTANT);
    KEEP_IF(Holding, holding, state->holdings, term_is_object(holding->object));
    KEEP_IF(Fact, fact, state->facts, fact->term->kind != TERM_CONSTANT);
    state_sort(state);
}

/* The call that should have made the resource failed, or gave a standard stream. */
static void forget_if_missing(Walk *walk, State *state, const Term *fresh, Range range) {
    bool is_integer = family_is_integer(fresh->detail);
    Holding *held = state_holding(state, fresh);
    if (held && !range_has(range, -is_integer))
        held->flags &= ~HELD_MAYBE_ABSENT;
    if (range.high > (fresh->detail == FAMILY_DESCRIPTOR ? LAST_STANDARD_STREAM
                      : is_integer                       ? -1
                                                         : LAST_SMALL_CODE))
        return;
    state->lacks_memory |= fresh->fails_without_memory;
    drain(walk, state, fresh);
    if (range_is(range, 0) && !is_integer)
        substitute(walk, state, fresh, walk->terms.zero);
    else
        KEEP_IF(Holding, holding, state->holdings, holding->object != fresh);
}

/* A test has shown which of two joined values this is. */
static bool settle_either(Walk *walk, State *state, const Term *either, Range range) {
    /* Whichever it is, it is no object, and the one that it might have been is out of sight. */
    if (either->has_fresh && range.high <= 0)
        escape(walk, state, either);
    bool may_be_a = range_overlaps(range_of(state, either->a), range);
    if (may_be_a == range_overlaps(range_of(state, either->b), range))
        return true;
    const Term *value = may_be_a ? either->a : either->b, *other = may_be_a ? either->b : either->a;
    if (other->has_fresh || state_holding(state, either) ||
        (value->kind != TERM_CONSTANT && !value->is_input))
        return true;
    term_notes(value->root)->was_carried = true;
    EACH(Cell, cell, state->cells)
        if (cell->value == either)
            cell->value = value;
    return assume_range(walk, state, value, range);
}

/* Replay keeps paths apart only by the facts that a later test will ask for. */
static void note_tested(const Walk *walk, const Term *term) {
    for (; term && term->kind != TERM_CONSTANT && walk->stage != STAGE_SUMMARY; term = term->a) {
        term_notes(term)->is_retested |= term->tested_at && term->tested_at != walk->span;
        term_notes(term)->tested_at = walk->span;
        if (term->kind != TERM_BINARY && term->kind != TERM_PLUS)
            return;
        note_tested(walk, term->b);
    }
}

bool assume_range(Walk *walk, State *state, const Term *term, Range range) {
    note_tested(walk, term);
    Range known = range_of(state, term), both = range_meet(known, range);
    if (range_is_empty(both))
        return false;
    if (both.low == known.low && both.high == known.high && both.holes == known.holes)
        return true;
    if (term->kind == TERM_PLUS)
        return term->is_pointer || term->number == INT64_MIN ||
               assume_range(walk, state, term->a, range_shift(both, -term->number));
    if (is_comparison(term))
        return assume(walk, state, both.low ? term->detail : operator_negated(term->detail),
                      term->a, term->b);
    state_set_fact(&walk->states, state, term, both);
    if (term->fails_without_memory && term->kind == TERM_UNKNOWN)
        state->lacks_memory |=
            term->is_pointer ? range_is(both, 0) : both.low < 0 && !range_has(both, 0);
    if (term->is_pointer && !term->is_input && range_is(both, 0))
        filled_refute(state, term);
    if (state_flags(state, term) & HELD_DETACHED && is_nothing(state, term))
        state_holding(state, term)->flags &= ~HELD_DETACHED;
    if (term->kind == TERM_FRESH)
        forget_if_missing(walk, state, term, both);
    else if (term->kind == TERM_EITHER)
        return settle_either(walk, state, term, both);
    else if (term->kind == TERM_BINARY && term->detail == OPERATOR_OR && range_is(both, 0))
        return assume_range(walk, state, term->a, both) && assume_range(walk, state, term->b, both);
    else if (term->kind == TERM_BESIDE || (term->a && term->a->kind == TERM_BESIDE))
        handle_learn_kind(walk, state, term->kind == TERM_BESIDE ? term->a : term->a->a);
    return true;
}

/* What we cannot follow has turned out to be an object that we do: it has another name somewhere.
 */
static void note_equal(Walk *walk, State *state, const Term *a, const Term *b) {
    walk_blame(walk, ENDING_COMPARED, NULL);
    if (is_fixed_address(b->root))
        filled_refute(state, a);
    if (a->root->kind == TERM_FRESH && a->root != b->root)
        escape(walk, state, a);
    /* The block has not moved, or has not been unlinked and released, after all. */
    if (state_flags(state, a->root) & HELD_MOVED)
        state_holding(state, a->root)->flags |= HELD_MAYBE_ABSENT;
    else if (state_flags(state, a->root) & HELD_RELEASED && a->is_pointer)
        state->is_defensive = true;
}

/* `p >= pool->start` asks who owns `p`, and we cannot follow the answer. */
static void note_range_test(Walk *walk, State *state, const Term *pointer, const Term *bound) {
    const Term *field = bound->root;
    if (pointer->is_pointer && (pointer->kind == TERM_PARAMETER || pointer->kind == TERM_FRESH) &&
        bound->is_pointer && field->kind == TERM_LOAD && field->slot &&
        term_outermost(field) != pointer)
        escape(walk, state, pointer);
}

/* At most one of `a < b`, `a == b` and `b < a` holds. */
static bool is_otherwise_related(const State *state, const Term *relation) {
    EACH(const Fact, fact, state->facts) {
        const Term *other = fact->term;
        if (other != relation && is_comparison(other) && range_is(fact->range, 1) &&
            ((other->a == relation->a && other->b == relation->b) ||
             (other->a == relation->b && other->b == relation->a)))
            return true;
    }
    return false;
}

bool assume(Walk *walk, State *state, Operator operation, const Term *a, const Term *b) {
    if (a->kind == TERM_CONSTANT && b->kind != TERM_CONSTANT)
        return assume(walk, state, operator_mirrored(operation), b, a);
    note_tested(walk, a);
    note_tested(walk, b);
    if (b->kind != TERM_CONSTANT)
        term_notes(a)->was_compared = term_notes(b)->was_compared = true;
    if (operation > OPERATOR_NOT_EQUAL) {
        note_range_test(walk, state, a, b);
        note_range_test(walk, state, b, a);
    }
    if (operation <= OPERATOR_NOT_EQUAL && a->kind == TERM_BINARY && a->detail == OPERATOR_AND &&
        a->b == b && b->kind == TERM_CONSTANT && b->number > 0 && !(b->number & (b->number - 1)))
        return assume(walk, state, operator_negated(operation), a, walk->terms.zero);
    Range verdict = compare(state, operation, a, b);
    if (range_is_single(verdict))
        return verdict.low;
    /* Who tests a result for -1 knows of no other failure. */
    if (operation == OPERATOR_NOT_EQUAL && a->kind == TERM_UNKNOWN && !a->detail &&
        !a->is_pointer && b->kind == TERM_CONSTANT && b->number == -1 &&
        range_of(state, a).low == INT64_MIN && range_of(state, a).high == INT64_MAX)
        return assume_range(walk, state, a, range_between(0, INT64_MAX));
    bool is_exact =
        operation != OPERATOR_NOT_EQUAL || (b->kind == TERM_CONSTANT && range_bit(b->number));
    if (b->kind == TERM_CONSTANT && is_exact)
        return assume_range(walk, state, a, range_satisfying(operation, range_of(state, b)));

    /* The relation itself is remembered, as `==` or `<`, so that the same test gets the same
     * answer. */
    bool holds =
        operation == OPERATOR_EQUAL || operation == OPERATOR_LESS || operation == OPERATOR_GREATER;
    bool swaps = operation == OPERATOR_GREATER || operation == OPERATOR_LESS_EQUAL;
    const Term *relation =
        term_binary(&walk->terms, operation <= OPERATOR_NOT_EQUAL ? OPERATOR_EQUAL : OPERATOR_LESS,
                    swaps ? b : a, swaps ? a : b);
    const Fact *known = state_fact(state, relation);
    if (known && !range_has(known->range, holds))
        return false;
    if (holds && is_otherwise_related(state, relation))
        return false;
    state_set_fact(&walk->states, state, relation, range_between(holds, holds));
    if (operation == OPERATOR_EQUAL) {
        note_equal(walk, state, a, b);
        note_equal(walk, state, b, a);
    } else if (operation == OPERATOR_NOT_EQUAL || a->is_pointer || b->is_pointer) {
        return true;
    }
    Range of_a = range_of(state, a), of_b = range_of(state, b);
    return assume_range(walk, state, a, range_satisfying(operation, of_b)) &&
           assume_range(walk, state, b, range_satisfying(operator_mirrored(operation), of_a));
}
