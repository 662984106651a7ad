#include "infer/call/modelled.h"

#include "infer/call/bytes.h"
#include "infer/call/formats.h"
#include "infer/call/results.h"
#include "infer/call/retained.h"
#include "infer/domain/objects.h"
#include "infer/domain/path_condition.h"

enum { FAILURE_KEY = MODELLED_RESULT_KEY + 1, LOWEST_ERROR = -4095 };

/* Is a role that is for this time given anything to work on? */
static bool has_role_for(const Modelled *run, const State *state, When when) {
    for (uint32_t i = 0; i < run->call->count; i++) {
        Action action = model_action(run->model, i);
        if (action.when == when && action.kind != ACTION_ITEM && action.kind != ACTION_SIZE &&
            (action.kind != ACTION_OUT || !is_nothing(state, run->call->arguments[i].value)))
            return true;
    }
    return false;
}

/* One state serves for both, until the program tests the result, unless more than the result
 * differs. */
static bool needs_two_states(const Modelled *run, const State *state) {
    const Model *model = run->model;
    /* A program that does not look at such a result takes memory to last. */
    if (model->allocates && !run->call->target.base && !result_is_new(run))
        return false;
    bool tells_success = model->has_success || (result_is_new(run) && !model->is_nonnull);
    return model->failing || has_role_for(run, state, WHEN_FAILURE) ||
           (model->has_success && model->allocates) ||
           (tells_success && has_role_for(run, state, WHEN_SUCCESS));
}

/* The system calls that make descriptors fail with -1 alone, and callers test for just that. */
static Range failure_range(const Modelled *run) {
    const Model *model = run->model;
    for (uint32_t i = 0; i < run->call->count; i++) {
        Action action = model_action(model, i);
        if ((action.kind == ACTION_OUT || action.kind == ACTION_PAIR) &&
            action.detail == FAMILY_DESCRIPTOR && range_has(model->failure, -1) &&
            !model->may_call_back)
            return range_between(-1, -1);
    }
    return model->failure;
}

/* What the call returns in the state in which it has failed. */
static const Term *fail(const Modelled *run, State *state) {
    Walk *walk = run->walk;
    const Model *model = run->model;
    int none = -family_is_integer(model->family);
    if (result_is_new(run))
        assume_range(walk, state, run->result, range_between(none, none));
    if (model->failing == FAILS_WITH_ERROR) {
        const Term *error = term_leaf(&walk->terms, TERM_UNKNOWN, walk_key(walk, FAILURE_KEY));
        state_set_fact(&walk->states, state, error, range_between(LOWEST_ERROR, -1));
        return error;
    }
    if (model->failing || result_is_new(run))
        return term_constant(&walk->terms, model->failing == FAILS_WITH_MINUS_ONE ? -1 : none);
    if (model->has_success)
        assume_range(walk, state, run->result, failure_range(run));
    return run->result;
}

static void succeed(const Modelled *run, State *state) {
    const Model *model = run->model;
    if (result_is_new(run) || model->failing) {
        if (!model->is_optional)
            assume_range(run->walk, state, run->result,
                         range_between(!family_is_integer(model->family), INT64_MAX));
    } else if (model->has_success) {
        assume_range(run->walk, state, run->result, model->success);
    }
}

/* Returns the state in which the call fails; `state` is then that in which it succeeds. */
static State *split_off_failure(const Modelled *run, State *state) {
    Walk *walk = run->walk;
    const Call *call = run->call;
    const Model *model = run->model;
    State *failure = state_copy(&walk->states, state);
    const Term *result = fail(run, failure);
    succeed(run, state);
    /* A library's calls fail for many reasons, so its model says when memory is the only one. */
    bool only_allocates = !model->may_call_back && !model->is_optional;
    failure->lacks_memory |= model->allocates;
    for (uint32_t i = 0; i < call->count; i++) {
        Action action = model_action(model, i);
        /* A size of zero makes NULL a success. */
        for (uint32_t j = i + 1; action.kind == ACTION_RESIZE && j < call->count; j++)
            if (!call->arguments[j].pointee &&
                !assume_range(walk, failure, call->arguments[j].value, RANGE_NOT_ZERO))
                release(walk, failure, call->arguments[i].value,
                        (Release){.family = action.detail});
        bool gives_memory = action.kind == ACTION_OUT && action.detail == FAMILY_MEMORY &&
                            !action.is_deep && only_allocates;
        /* Callers who take an empty text for a failure know that theirs is not empty. */
        if (gives_memory && model->has_success && model->success.high > 0)
            assume_range(walk, state, run->result, RANGE_NOT_ZERO);
        failure->lacks_memory |=
            gives_memory || (action.kind == ACTION_TAKE && model->is_owned && only_allocates);
    }
    roles_play(run, failure, WHEN_FAILURE);
    call_return(walk, failure, call, result);
    failure->next = NULL;
    return failure;
}

/* A descriptor that becomes a standard stream, or that was one already, is meant to stay open. */
static void redirect(const Modelled *run, State *state) {
    const Call *call = run->call;
    const Term *to = modelled_argument(run, 2);
    Holding *closed = state_holding(state, to);
    if (closed && closed->flags & HELD_RELEASED)
        closed->flags = (closed->flags & ~HELD_RELEASED) | HELD_ESCAPED;
    if (to->kind != TERM_FRESH)
        escape(run->walk, state, modelled_argument(run, 1));
    else if (call->target.base && call->target.base->name)
        escape(run->walk, state, to); /* the result is another name for it */
}

/* `p = make(); if (has_failed()) return;` tests `p`, though not by name. Returns the state in
 * which there was a failure. */
static State *split_off_earlier_failure(const Modelled *run, State *state) {
    Walk *walk = run->walk;
    State *failure = state_copy(&walk->states, state);
    assume_range(walk, state, run->result, range_between(0, 0));
    assume_range(walk, failure, run->result, RANGE_NOT_ZERO);
    for (uint32_t i = 0; i < failure->holdings.count; i++) {
        const Holding *holding = &failure->holdings.at[i];
        if (holding->flags & HELD_OWNED && family_is_counted(holding->object->detail) &&
            range_has(range_of(failure, holding->object), 0))
            escape(walk, failure, holding->object);
    }
    call_return(walk, failure, run->call, run->result);
    return failure;
}

static State *run_case(Walk *walk, State *state, const Call *call, const Model *model) {
    Modelled run = {walk, call,
                    model->rest.kind == ACTION_FORMAT ? format_expand(walk, call, model) : model,
                    NULL};
    model = run.model;
    if (model->cancels || model->replaces)
        retained_forget(state);
    run.result = result_make(&run, state);
    roles_use(&run, state);
    roles_play(&run, state, WHEN_ALWAYS);
    if (model->never ||
        (model->never_when &&
         !range_has(range_of(state, modelled_argument(&run, model->never_when)), 0))) {
        retained_check_frame(walk, state, walk->stamp);
        walk->may_end_process = true;
        state_discard(&walk->states, state);
        return NULL;
    }
    walk->is_impure |= !model->is_pure;
    if (model->may_call_back)
        clobber_outside(walk, state, NULL);
    if (model_writes_bytes(model))
        bytes_write(&run, state);
    if (model->redirects)
        redirect(&run, state);
    if (model->replaces)
        for (uint32_t i = 0; i < state->holdings.count; i++)
            if (state->holdings.at[i].flags & HELD_OWNED)
                escape(walk, state, state->holdings.at[i].object);
    State *failure = model->has_failed               ? split_off_earlier_failure(&run, state)
                     : needs_two_states(&run, state) ? split_off_failure(&run, state)
                                                     : NULL;
    roles_play(&run, state, WHEN_SUCCESS);
    call_return(walk, state, call, run.result);
    state->next = failure;
    return state;
}

static State *run_cases(Walk *walk, State *state, const Call *call, const Model *general,
                        const Model *model) {
    if (!model)
        return run_case(walk, state, call, general);
    Guard guard = model->guard;
    const Term *tested = modelled_argument(&(Modelled){walk, call, model, NULL}, guard.argument);
    if (guard.mask)
        tested = term_binary(&walk->terms, OPERATOR_AND, tested,
                             term_constant(&walk->terms, guard.mask));
    Range range = range_of(state, tested);
    if (!range_overlaps(range, guard.fails))
        return run_case(walk, state, call, model);
    if (guard.must_be_known || !range_overlaps(range, guard.holds))
        return run_cases(walk, state, call, general, model->next_case);
    State *holds = state_copy(&walk->states, state), *first = NULL, **link = &first;
    if (assume_range(walk, state, tested, guard.fails))
        first = run_cases(walk, state, call, general, model->next_case);
    else
        state_discard(&walk->states, state);
    while (*link)
        link = &(*link)->next;
    if (assume_range(walk, holds, tested, guard.holds))
        *link = run_case(walk, holds, call, model);
    else
        state_discard(&walk->states, holds);
    return first;
}

State *call_model(Walk *walk, State *state, const Call *call, const Model *model) {
    return run_cases(walk, state, call, model, model->cases);
}

static bool bears_out(const Summary *summary, const Model *model) {
    bool gives = false;
    uint64_t released = 0, kept = 0;
    for (const Outcome *outcome = summary->outcomes;
         outcome < summary->outcomes + summary->outcome_count; outcome++) {
        gives |=
            outcome->result && state_flags(&outcome->state, outcome->result->root) & HELD_OWNED;
        EACH(const Holding, holding, outcome->state.holdings) {
            if (holding->object->kind != TERM_PARAMETER || holding->object->number >= 64)
                continue;
            uint64_t bit = UINT64_C(1) << holding->object->number;
            released |= holding->flags & (HELD_RELEASED | HELD_DROPPED) ? bit : 0;
            kept |= holding->flags & HELD_KEPT ? bit : 0;
        }
    }
    for (uint32_t i = 0; i < MIN(model->parameter_count, 64); i++) {
        ActionKind kind = model->parameters[i].kind;
        if ((kind == ACTION_DROP && !(released >> i & 1)) ||
            (kind == ACTION_TAKE && !((released | kept) >> i & 1)))
            return false;
    }
    return gives || !model->is_owned;
}

const Model *model_in_force(const Knowledge *knowledge, const Entity *function,
                            const Summary *summary) {
    const Model *declared = models_declared(knowledge->models, function);
    if (!declared)
        return knowledge->model_of[function->number];
    return summary && !summary->is_cautious && bears_out(summary, declared) ? NULL : declared;
}

const Model *model_for_call(const Walk *walk, const Entity *callee) {
    const Routine *routine = walk->knowledge->graph->by_entity[callee->number];
    return model_in_force(walk->knowledge, callee, routine ? walk_summary_of(walk, routine) : NULL);
}
