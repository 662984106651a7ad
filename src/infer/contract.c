/* What is sure about a function on all its paths, in the few words that annotations have. */
#include "infer/domain/path_condition.h"
#include "infer/inference.h"

const Summary *inference_summary(const Inference *inference, const Entity *function) {
    const Routine *routine = inference->graph->by_entity[function->number];
    const Summary *summary = routine ? inference->analyses[routine->number].summary : NULL;
    return summary && !summary->is_cautious ? summary : NULL;
}

static ParameterRole modelled_role(const Model *model, uint32_t parameter) {
    Action action = model_action(model, parameter);
    if (model->cases || (action.kind == ACTION_DROP && action.when != WHEN_ALWAYS))
        return action.kind == ACTION_READ ? PARAMETER_READ : PARAMETER_UNKNOWN;
    switch (action.kind) {
    case ACTION_SIZE:
    case ACTION_NONE:
    case ACTION_READ:
        return PARAMETER_READ;
    case ACTION_KEEP:
    case ACTION_TAKE:
    case ACTION_HOLD:
    case ACTION_COUNT:
    case ACTION_LOWER:
    case ACTION_ITEM:
    case ACTION_ELEMENT:
    case ACTION_RETAIN:
    case ACTION_LENT:
        return PARAMETER_KEPT;
    case ACTION_DROP:
        return PARAMETER_RELEASED;
    case ACTION_RESIZE:
        return PARAMETER_RESIZED;
    default:
        return PARAMETER_WRITTEN;
    }
}

static bool points_into(const Term *value, const Term *object) {
    if (value->root->kind == TERM_EITHER)
        return points_into(value->root->a, object) || points_into(value->root->b, object);
    return value->root == object;
}

static ParameterRole role_in(const State *state, const Term *parameter) {
    uint32_t flags = state_flags(state, parameter);
    if (flags & HELD_RELEASED)
        return flags & HELD_MOVED ? PARAMETER_RESIZED : PARAMETER_RELEASED;
    if (flags & HELD_ESCAPED || (flags && state_holding(state, parameter)->references))
        return PARAMETER_KEPT;
    bool is_written = false;
    EACH(const Cell, cell, state->cells) {
        if (cell->base->kind != TERM_LOCAL && cell->base->root != parameter &&
            points_into(cell->value, parameter))
            return PARAMETER_KEPT;
        is_written |= term_outermost(cell->base) == parameter;
    }
    EACH(const Fill, fill, state->fills)
        is_written |= term_outermost(fill->base) == parameter;
    EACH(const Holding, holding, state->holdings)
        is_written |=
            term_outermost(holding->object) == parameter &&
            holding->flags & (HELD_RELEASED | HELD_CLOBBERED | HELD_HAVOCKED | HELD_DROPPED);
    return is_written ? PARAMETER_WRITTEN : PARAMETER_READ;
}

ParameterRole infer_parameter_role(const Inference *inference, const Entity *function,
                                   uint32_t parameter) {
    return infer_parameter_role_when(inference, function, parameter, RANGE_ANY);
}

ParameterRole infer_parameter_role_when(const Inference *inference, const Entity *function,
                                        uint32_t parameter, Range result) {
    const Model *model = inference->knowledge.model_of[function->number];
    bool has_failed =
        model && (model->has_success ? !range_overlaps(model->success, result)
                                     : model->is_owned && !family_is_integer(model->family) &&
                                           range_is(result, 0));
    if (has_failed && model_action(model, parameter).kind == ACTION_TAKE &&
        model_action(model, parameter).when == WHEN_SUCCESS)
        return PARAMETER_READ;
    if (model)
        return modelled_role(model, parameter);
    const Summary *summary = inference_summary(inference, function);
    if (!summary || parameter >= function->body->parameter_count)
        return function->symbol->takes_format ? PARAMETER_READ : PARAMETER_UNKNOWN;
    const Term *term = summary_parameter(summary, parameter);
    unsigned roles = 0;
    bool stays_on_success = false;
    for (const Outcome *outcome = summary->outcomes;
         term && outcome < summary->outcomes + summary->outcome_count; outcome++) {
        if (is_absent(&outcome->state, term) ||
            (outcome->result && !range_overlaps(outcome->result_range, result)))
            continue;
        ParameterRole role = role_in(&outcome->state, term);
        roles |= 1U << role;
        stays_on_success |= role != PARAMETER_RESIZED && !range_is(outcome->result_range, 0);
    }
    if (roles & 1U << PARAMETER_RESIZED)
        return stays_on_success ? PARAMETER_UNKNOWN : PARAMETER_RESIZED;
    if (roles & 1U << PARAMETER_RELEASED)
        return roles == 1U << PARAMETER_RELEASED ? PARAMETER_RELEASED : PARAMETER_UNKNOWN;
    return roles & 1U << PARAMETER_KEPT      ? PARAMETER_KEPT
           : roles & 1U << PARAMETER_WRITTEN ? PARAMETER_WRITTEN
                                             : PARAMETER_READ;
}

static ResultContract modelled_result(const Model *model) {
    unsigned lender = model->same ? model->same : model->from ? model->from : model->part;
    if (model->is_owned)
        return (ResultContract){model->unless ? RESULT_UNKNOWN : RESULT_OWNED, 0};
    if (lender && lender <= 64 && !model->under)
        return (ResultContract){RESULT_BORROWED, UINT64_C(1) << (lender - 1)};
    return (ResultContract){model->is_static ? RESULT_STATIC : RESULT_UNKNOWN, 0};
}

static bool is_held_elsewhere(const State *state, const Term *fresh) {
    EACH(const Cell, cell, state->cells)
        if (cell->base->is_input && cell->value->root == fresh)
            return true;
    return false;
}

/* Adds the roles that a result may have, as bits. */
static void classify(const State *state, const Term *result, unsigned *roles, uint64_t *lenders) {
    const Term *root = result->root;
    if (is_nothing(state, result))
        return;
    if (root->kind == TERM_EITHER) {
        classify(state, root->a, roles, lenders);
        classify(state, root->b, roles, lenders);
        return;
    }
    const Term *origin = term_outermost(root->kind == TERM_INSIDE ? root->a : root);
    ResultRole role = RESULT_UNKNOWN;
    if (root->kind == TERM_FRESH && state_flags(state, root) & HELD_OWNED &&
        !is_held_elsewhere(state, root)) {
        role = RESULT_OWNED;
    } else if (root->kind == TERM_LITERAL || root->kind == TERM_GLOBAL) {
        role = RESULT_STATIC;
    } else if (origin->kind == TERM_PARAMETER && origin->number < 64 && result->is_pointer &&
               (root == origin || role_in(state, origin) == PARAMETER_READ)) {
        role = RESULT_BORROWED;
        *lenders |= UINT64_C(1) << origin->number;
    }
    *roles |= 1U << role;
}

ResultContract infer_result(const Inference *inference, const Entity *function) {
    const Model *model = inference->knowledge.model_of[function->number];
    if (model)
        return modelled_result(model);
    const Summary *summary = inference_summary(inference, function);
    unsigned roles = 0;
    uint64_t lenders = 0;
    for (uint32_t i = 0; summary && i < summary->outcome_count; i++)
        if (summary->outcomes[i].result)
            classify(&summary->outcomes[i].state, summary->outcomes[i].result, &roles, &lenders);
    if ((roles | 1U << RESULT_STATIC) == (1U << RESULT_BORROWED | 1U << RESULT_STATIC))
        return (ResultContract){RESULT_BORROWED, lenders};
    return (ResultContract){roles == 1U << RESULT_OWNED    ? RESULT_OWNED
                            : roles == 1U << RESULT_STATIC ? RESULT_STATIC
                                                           : RESULT_UNKNOWN,
                            0};
}

bool infer_never_returns(const Inference *inference, const Entity *function) {
    const Model *model = inference->knowledge.model_of[function->number];
    const Summary *summary = inference_summary(inference, function);
    return function->is_noreturn || (model && model->never) || (summary && !summary->outcome_count);
}
