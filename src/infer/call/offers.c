#include "infer/call/offers.h"

#include "infer/domain/path_condition.h"

static bool takes_in_some_outcome(const Summary *summary, uint32_t parameter) {
    for (uint32_t i = 0; i < summary->outcome_count; i++)
        EACH(const Holding, holding, summary->outcomes[i].state.holdings)
            if (holding->object->kind == TERM_PARAMETER && holding->object->number == parameter &&
                !holding->references && !(holding->flags & HELD_MOVED) &&
                (holding->flags & HELD_KEPT ||
                 (holding->flags & HELD_ESCAPED && holding->cause == ENDING_STORED_AWAY)))
                return true;
    return false;
}

static bool may_have_failed(const Walk *walk, const State *state, const Call *call) {
    const Cell *status =
        call->target.base ? state_cell(state, call->target.base, call->target.offset) : NULL;
    Success success = walk_belief(walk)->success;
    return status && (!success || range_overlaps(range_of(state, status->value),
                                                 success == SUCCESS_ZERO ? RANGE_NOT_ZERO
                                                                         : range_between(0, 0)));
}

/* The callee keeps the argument on other paths, and has not been seen to fail on this one. */
static bool is_left_without_failure(const Walk *walk, const State *state, const Call *call,
                                    uint32_t index) {
    const Summary *summary = call_callee_summary(walk);
    return summary && takes_in_some_outcome(summary, index) &&
           state_is_only_in_variables(state, call->arguments[index].value->root) &&
           !may_have_failed(walk, state, call) &&
           !(walk_belief(walk)->lent & effects_parameter(walk->unit, walk->statement, index));
}

/* A destructor that returns nothing has left an object to which we hold no further reference. */
static bool is_left_by_destructor(const Walk *walk, const Call *call, uint32_t index,
                                  const Holding *holding) {
    return walk_belief(walk)->releases & parameter_bit(index) &&
           call->arguments[index].value == holding->object && !walk->caller && !call->target.base &&
           !(holding->flags & (HELD_COUNTED | HELD_REFERENCE) && holding->references > 0);
}

static bool is_stored_in_another(const Term *object, const State *all) {
    for (const State *other = all; other; other = other->next)
        if ((state_flags(other, object) & (HELD_ESCAPED | HELD_RELEASED)) == HELD_ESCAPED &&
            state_holding(other, object)->cause == ENDING_STORED_AWAY)
            return true;
    return false;
}

void offers_note(Walk *walk, State *state, const Call *call, const State *all) {
    /* A caller that ignores the result knows that the callee will take what it is offered. */
    if (!call->target.base && call->result_type->kind != TYPE_VOID)
        EACH(Holding, holding, state->holdings)
            if (holding->flags & HELD_OWNED && is_stored_in_another(holding->object, all))
                holding->flags |= HELD_OFFERED;

    /* A constant may ask the callee to leave its argument. */
    Flags flags = effects_flags(walk->unit, walk->statement);
    for (uint32_t i = 0;
         walk->statement->kind == STATEMENT_CALL && !flags.zero && !flags.set && i < call->count;
         i++) {
        Holding *holding = state_holding(state, call->arguments[i].value->root);
        if (holding && holding->flags & HELD_OWNED &&
            (is_left_without_failure(walk, state, call, i) ||
             is_left_by_destructor(walk, call, i, holding)))
            holding->flags |= HELD_OFFERED;
    }
}
