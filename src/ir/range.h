/* A set of integers: an interval, less any of the values from -1 to 62. The ends are never holes.
 */
#ifndef TENURE_IR_RANGE_H
#define TENURE_IR_RANGE_H

#include <glib.h>

#include "ir/ir.h"

typedef struct {
    int64_t low, high;
    uint64_t holes; /* bit 0 is -1 */
} Range;

enum { FIRST_HOLE = -1, LAST_HOLE = 62 };

#define RANGE_ANY ((Range){INT64_MIN, INT64_MAX, 0})
#define RANGE_NOT_ZERO ((Range){INT64_MIN, INT64_MAX, 2})

static inline Range range_between(int64_t low, int64_t high) {
    return (Range){low, high, 0};
}

static inline bool range_is_empty(Range range) {
    return range.low > range.high;
}

static inline bool range_is_any(Range range) {
    return range.low == INT64_MIN && range.high == INT64_MAX && !range.holes;
}

static inline bool range_is_single(Range range) {
    return range.low == range.high;
}

static inline bool range_is(Range range, int64_t value) {
    return range.low == value && range.high == value;
}

static inline uint64_t range_bit(int64_t value) {
    return value >= FIRST_HOLE && value <= LAST_HOLE ? UINT64_C(1) << (value - FIRST_HOLE) : 0;
}

static inline bool range_has(Range range, int64_t value) {
    return range.low <= value && value <= range.high && !(range.holes & range_bit(value));
}

/* Its members from -1 to 62, in the bits that holes use. */
static inline uint64_t range_small_members(Range range) {
    if (range.low > LAST_HOLE || range.high < FIRST_HOLE || range_is_empty(range))
        return 0;
    uint64_t from = ~(range_bit(MAX(range.low, FIRST_HOLE)) - 1);
    uint64_t to = (range_bit(MIN(range.high, LAST_HOLE)) << 1) - 1;
    return from & to & ~range.holes;
}

static inline Range range_tidy(Range range) {
    if (!range.holes)
        return range;
    while (range.low <= range.high && (range.holes & range_bit(range.low)))
        range.low++;
    while (range.low <= range.high && (range.holes & range_bit(range.high)))
        range.high--;
    range.holes &= range_small_members(range_between(range.low, range.high));
    return range;
}

static inline Range range_meet(Range a, Range b) {
    return range_tidy((Range){MAX(a.low, b.low), MIN(a.high, b.high), a.holes | b.holes});
}

static inline Range range_join(Range a, Range b) {
    return range_tidy((Range){MIN(a.low, b.low), MAX(a.high, b.high),
                              ~(range_small_members(a) | range_small_members(b))});
}

static inline bool range_overlaps(Range a, Range b) {
    return !range_is_empty(range_meet(a, b));
}

/* An end that would overflow is no bound at all. */
static inline Range range_shift(Range range, int64_t amount) {
    Range shifted = RANGE_ANY;
    if (range.low != INT64_MIN && __builtin_add_overflow(range.low, amount, &shifted.low))
        return RANGE_ANY;
    if (range.high != INT64_MAX && __builtin_add_overflow(range.high, amount, &shifted.high))
        return RANGE_ANY;
    if (amount > -64 && amount < 64)
        shifted.holes = amount >= 0 ? range.holes << amount : range.holes >> -amount;
    return shifted;
}

/* The x for which `x OPERATION y` can hold with some y of `other`. */
static inline Range range_satisfying(Operator operation, Range other) {
    switch (operation) {
    case OPERATOR_EQUAL:
        return other;
    case OPERATOR_NOT_EQUAL:
        return (Range){INT64_MIN, INT64_MAX, range_is_single(other) ? range_bit(other.low) : 0};
    case OPERATOR_LESS:
        return other.high == INT64_MAX || other.high == INT64_MIN
                   ? RANGE_ANY
                   : range_between(INT64_MIN, other.high - 1);
    case OPERATOR_LESS_EQUAL:
        return range_between(INT64_MIN, other.high);
    case OPERATOR_GREATER:
        return other.low == INT64_MIN || other.low == INT64_MAX
                   ? RANGE_ANY
                   : range_between(other.low + 1, INT64_MAX);
    default:
        return range_between(other.low, INT64_MAX);
    }
}

static inline Operator operator_negated(Operator operation) {
    static const Operator negations[] = {OPERATOR_NOT_EQUAL,     OPERATOR_EQUAL,
                                         OPERATOR_GREATER_EQUAL, OPERATOR_GREATER,
                                         OPERATOR_LESS_EQUAL,    OPERATOR_LESS};
    return negations[operation - OPERATOR_EQUAL];
}

static inline Operator operator_mirrored(Operator operation) {
    static const Operator mirrors[] = {OPERATOR_EQUAL,   OPERATOR_NOT_EQUAL,
                                       OPERATOR_GREATER, OPERATOR_GREATER_EQUAL,
                                       OPERATOR_LESS,    OPERATOR_LESS_EQUAL};
    return mirrors[operation - OPERATOR_EQUAL];
}

#endif
