#include "infer/call/status.h"

#include "infer/domain/memory.h"
#include "infer/domain/path_condition.h"
#include "ownership/naming.h"
#include "ownership/rules.h"

static bool is_made_by_call(const Walk *walk, const State *state, const Term *object) {
    const Site *site = state_flags(state, object) & HELD_OWNED ? object->origin : NULL;
    while (site && site->span != walk->span)
        site = site->inner;
    return site;
}

static bool gives_output(const Outcome *outcome, uint32_t parameter) {
    EACH(const Cell, cell, outcome->state.cells)
        if (cell->base->kind == TERM_PARAMETER && cell->base->number == parameter && !cell->slot &&
            state_flags(&outcome->state, cell->value->root) & HELD_OWNED)
            return true;
    return false;
}

/* The results that are left when the callee's own codes for "no output" are taken away. */
static Range results_with_output(const Summary *summary, uint32_t parameter, Success success,
                                 bool is_size) {
    Range range = RANGE_ANY;
    for (const Outcome *each = summary->outcomes; each < summary->outcomes + summary->outcome_count;
         each++) {
        if (gives_output(each, parameter))
            continue;
        if (each->result_range.high < 0)
            return range_between(is_size, INT64_MAX);
        if (range_is(each->result_range, 0) && (each->state.lacks_memory || is_size))
            range = is_size ? range_between(1, INT64_MAX) : RANGE_NOT_ZERO;
        else if (each->result_range.low > 0 && success == SUCCESS_ZERO)
            range = range_between(0, 0);
    }
    return range;
}

/* `*out = buffer; return length;` is a success, though nothing says that the length is not -1. */
static void tie_to_outputs(Walk *walk, State *state, const Call *call, const Term *result) {
    const Summary *summary = call_callee_summary(walk);
    for (uint32_t i = 0; summary && i < call->count; i++) {
        const Actual *actual = &call->arguments[i];
        if (!actual->pointee || actual->pointee->kind != TYPE_POINTER)
            continue;
        Address output = address_at(walk, actual->value, POINTER_BITS, 0);
        const Cell *cell = state_cell(state, output.base, output.offset);
        if (!cell || !is_made_by_call(walk, state, cell->value->root))
            continue;
        Range good = results_with_output(summary, i, walk_belief(walk)->success,
                                         walk_belief(walk)->returns_size);
        if (range_overlaps(range_of(state, result), good))
            assume_range(walk, state, result, good);
    }
}

static bool has_failed(const Walk *walk, const Call *call, Range result) {
    if (call->result_type->kind == TYPE_POINTER)
        return range_is(result, 0);
    const Summary *summary = call_callee_summary(walk);
    bool has_one = false;
    for (uint32_t i = 0; summary && i < summary->outcome_count; i++)
        has_one |= range_is(summary->outcomes[i].result_range, 1);
    return result.high < 0 ||
           (range_is(result, 0) && has_one && walk_belief(walk)->success != SUCCESS_ZERO) ||
           (result.low > 0 && range_is_single(result) &&
            walk_belief(walk)->success == SUCCESS_ZERO);
}

/* `if (!is_valid(p))`, right after the call that gave `p`, is how some test for NULL. */
static bool says_invalid(const Walk *walk, const State *state, const Call *call, Range result) {
    const Term *object = call->count == 1 ? call->arguments->value : NULL;
    const Holding *holding = object && object->is_presumed ? state_holding(state, object) : NULL;
    const Summary *summary =
        holding && holding->flags & HELD_OWNED ? call_callee_summary(walk) : NULL;
    const Term *parameter = summary && summary->is_pure ? summary_parameter(summary, 0) : NULL;
    if (!parameter || walk->caller || !range_is_single(result))
        return false;
    for (const Branch *at = state->trail; at && at->stamp > holding->changed_at; at = at->earlier)
        if (!at->depth && at->kind != BRANCH_OUTCOME)
            return false;
    bool tests_null = false;
    for (const Outcome *each = summary->outcomes; each < summary->outcomes + summary->outcome_count;
         each++) {
        bool admits_null = range_has(range_of(&each->state, parameter), 0);
        if (admits_null && !range_is(each->result_range, result.low))
            return false;
        tests_null |= !admits_null;
    }
    return tests_null;
}

void status_interpret(Walk *walk, State *state, const Call *call) {
    const Belief *belief = walk_belief(walk);
    const Cell *cell = call->target.base && !call->returns_record
                           ? state_cell(state, call->target.base, call->target.offset)
                           : NULL;
    if (!cell)
        return;
    const Term *result = cell->value;
    if (call->result_type->kind == TYPE_INTEGER && result->kind != TERM_CONSTANT &&
        !result->has_fresh && rule_is_on(RULE_COMPUTED_SUCCESS))
        tie_to_outputs(walk, state, call, result);
    Range range = range_of(state, result);
    bool says_no_memory = call->callee && !result->is_pointer && !range_has(range, 0) &&
                          is_named_for_no_memory(call->callee->name) &&
                          rule_is_on(RULE_SAYS_NO_MEMORY);
    if (says_no_memory || (belief->fails_for_memory && has_failed(walk, call, range)))
        state->lacks_memory = true;
    else if (belief->fails_for_memory &&
             (result->kind == TERM_FRESH || result->kind == TERM_UNKNOWN) &&
             (result->is_pointer ||
              (call->result_type->is_signed &&
               (belief->success == SUCCESS_ZERO || is_named_like_lock(call->callee->name)))))
        term_notes(result)->fails_without_memory = true;
    if (says_invalid(walk, state, call, range) && rule_is_on(RULE_VALIDITY_TEST))
        state->needs |= NEEDS_INVALID_RESULT;
}
