#include "infer/domain/order.h"

#include "infer/domain/path_condition.h"

enum { LONGEST_CHAIN = 4 };

static const Term *stem(const Term *term, int64_t *offset, int sign) {
    enum { LARGEST_OFFSET = 1 << 30 };
    if (term->kind != TERM_PLUS || llabs(term->number) > LARGEST_OFFSET)
        return term;
    *offset += sign * term->number;
    return term->a;
}

/* `gain` is the least by which `at` exceeds `start`. */
static bool returns_larger(const State *state, const Term *start, const Term *at, int64_t gain,
                           int steps) {
    if (at == start && gain > 0)
        return true;
    EACH(const Fact, fact, state->facts) {
        const Term *test = fact->term;
        if (!steps || test->kind != TERM_BINARY || !range_is_single(fact->range))
            continue;
        bool is_equal = test->detail == OPERATOR_EQUAL && fact->range.low;
        bool is_less = test->detail == OPERATOR_LESS && fact->range.low;
        for (int turn = 0; turn < (is_equal ? 2 : test->detail == OPERATOR_LESS); turn++) {
            bool is_forward = is_equal ? turn : is_less;
            int64_t more = is_less;
            const Term *smaller = stem(is_forward ? test->a : test->b, &more, 1);
            const Term *larger = stem(is_forward ? test->b : test->a, &more, -1);
            if (smaller == at && larger != at &&
                returns_larger(state, start, larger, gain + more, steps - 1))
                return true;
        }
    }
    return false;
}

bool order_is_circular(const State *state, const Term *from) {
    int64_t ignored = 0;
    from = stem(from, &ignored, 1);
    return from->kind != TERM_CONSTANT && returns_larger(state, from, from, 0, LONGEST_CHAIN);
}

static bool is_ruled_out(const State *state, const Term *term, int64_t value) {
    Range range = range_of(state, term);
    if (term->is_pointer)
        return value ? range_is(range, 0) : !range_has(range, 0);
    EACH(const Fact, fact, state->facts) {
        const Term *test = fact->term;
        if (test->kind != TERM_BINARY || test->a != term || test->b->kind != TERM_CONSTANT)
            continue;
        if ((test->detail == OPERATOR_EQUAL && !range_has(fact->range, test->b->number == value)) ||
            (test->detail == OPERATOR_AND && !range_has(fact->range, test->b->number & value)))
            return true;
    }
    return !range_has(range, value);
}

bool needs_unseen_value(const Walk *walk, const State *state, const Term *term) {
    const Values *values = walk->knowledge->values;
    term = term->kind == TERM_BINARY ? term->a : term;
    const ValueSet *set = term->kind == TERM_PARAMETER
                              ? values_of_parameter(values, walk->routine, (uint32_t)term->number)
                          : term->kind == TERM_LOAD && !term->has_two_fields
                              ? values_of_slot(values, term->slot)
                              : NULL;
    if (!set || set->is_open || !set->count)
        return false;
    /* A field that is given one value is a flag, and starts as zero. So may any other. */
    if (slot_member(walk->program, term->slot) &&
        (set->count == 1 ? !is_ruled_out(state, term, 0) : range_is(range_of(state, term), 0)))
        return false;
    for (int i = 0; i < set->count; i++)
        if (!is_ruled_out(state, term, set->at[i]))
            return false;
    return true;
}
