/* An interval with one gap is enough to follow how C tests a status. */
#include "borrow/outcome.h"

#include "borrow/path.h"

Operator operator_negated(Operator operation) {
    static const Operator negations[] = {
        [OPERATOR_EQUAL] = OPERATOR_NOT_EQUAL,    [OPERATOR_NOT_EQUAL] = OPERATOR_EQUAL,
        [OPERATOR_LESS] = OPERATOR_GREATER_EQUAL, [OPERATOR_GREATER_EQUAL] = OPERATOR_LESS,
        [OPERATOR_GREATER] = OPERATOR_LESS_EQUAL, [OPERATOR_LESS_EQUAL] = OPERATOR_GREATER,
    };
    return negations[operation];
}

Operator operator_mirrored(Operator operation) {
    static const Operator mirrors[] = {
        [OPERATOR_EQUAL] = OPERATOR_EQUAL,  [OPERATOR_NOT_EQUAL] = OPERATOR_NOT_EQUAL,
        [OPERATOR_LESS] = OPERATOR_GREATER, [OPERATOR_LESS_EQUAL] = OPERATOR_GREATER_EQUAL,
        [OPERATOR_GREATER] = OPERATOR_LESS, [OPERATOR_GREATER_EQUAL] = OPERATOR_LESS_EQUAL,
    };
    return mirrors[operation];
}

bool outcomes_equal(const Outcome *a, const Outcome *b) {
    return a->holder == b->holder && a->low == b->low && a->high == b->high &&
           a->has_gap == b->has_gap && a->gap == b->gap;
}

static bool narrow(Outcome *outcome, Operator operation, int64_t constant) {
    if ((operation == OPERATOR_LESS && constant == INT64_MIN) ||
        (operation == OPERATOR_GREATER && constant == INT64_MAX))
        return false;
    if (operation == OPERATOR_NOT_EQUAL) {
        if (outcome->low == constant && outcome->high == constant)
            return false;
        if (outcome->low == constant)
            outcome->low++;
        else if (outcome->high == constant)
            outcome->high--;
        else if (!outcome->has_gap)
            *outcome = (Outcome){outcome->holder, outcome->low, outcome->high, true, constant};
    } else {
        if (operation != OPERATOR_GREATER && operation != OPERATOR_GREATER_EQUAL)
            outcome->high = MIN(outcome->high, constant - (operation == OPERATOR_LESS));
        if (operation != OPERATOR_LESS && operation != OPERATOR_LESS_EQUAL)
            outcome->low = MAX(outcome->low, constant + (operation == OPERATOR_GREATER));
    }
    return outcome->low < outcome->high ||
           (outcome->low == outcome->high && !(outcome->has_gap && outcome->gap == outcome->low));
}

bool outcome_allows(Outcome outcome, Operator operation, int64_t constant) {
    return narrow(&outcome, operation, constant);
}

static Outcome exactly(const Path *holder, int64_t value) {
    return (Outcome){.holder = holder, .low = value, .high = value};
}

static Outcome anything(const Path *holder) {
    const Type *type = holder->shape->type;
    return (Outcome){.holder = holder,
                     .low = type->is_signed ? INT64_MIN : 0,
                     .high = type->kind == TYPE_BOOL ? 1 : INT64_MAX};
}

static Outcome after_write(Outcome outcome, const Event *event) {
    const Path *path = event->path;
    if (path->is_status && event->is_constant)
        return exactly(path, event->constant);
    if (outcome.holder && event->source == outcome.holder) {
        if (!event->is_comparison) {
            outcome.holder = path;
            return outcome;
        }
        bool may_hold = outcome_allows(outcome, event->operation, event->constant);
        if (may_hold !=
            outcome_allows(outcome, operator_negated(event->operation), event->constant))
            return exactly(path, may_hold);
    }
    return outcome.holder && path_is_prefix(path, outcome.holder) ? (Outcome){0} : outcome;
}

bool outcome_advance(Outcome *outcome, const Event *event) {
    const Path *holder = outcome->holder;
    switch (event->kind) {
    case EVENT_ASSUME:
        /* Sixty-four unsigned bits do not fit the interval. */
        if (event->constant < 0 && !event->path->shape->type->is_signed)
            return true;
        if (event->is_decision || (event->path->is_status && holder != event->path &&
                                   (!holder || holder->variable->kind == VARIABLE_TEMPORARY)))
            *outcome = anything(event->path);
        return outcome->holder != event->path || narrow(outcome, event->operation, event->constant);
    case EVENT_WRITE:
        *outcome = after_write(*outcome, event);
        return true;
    case EVENT_LEND:
    case EVENT_UPDATE:
    case EVENT_DEAD:
        if (holder && path_is_prefix(event->path, holder))
            *outcome = (Outcome){0};
        return true;
    default:
        return true;
    }
}
