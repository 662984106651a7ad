#include "infer/execute/dispatch.h"

#include "infer/call/modelled.h"
#include "infer/call/retained.h"
#include "infer/domain/objects.h"
#include "infer/execute/inline.h"
#include "infer/summary/apply.h"

State *call_routine(Walk *walk, State *state, const Call *call, const Routine *routine) {
    if (should_inline(walk, state, call, routine))
        return call_inline(walk, state, call, routine);
    const Summary *summary = walk_summary_of(walk, routine);
    if (summary)
        return summary->is_cautious ? call_unknown(walk, state, call)
                                    : call_summary(walk, state, call, summary);
    /* A later pass will know better. Until then it only smudges, so that a tree walk keeps nothing.
     */
    for (uint32_t i = 0; i < call->count; i++) {
        const Actual *actual = &call->arguments[i];
        if (actual->value->root->kind != TERM_LOCAL || !actual->pointee)
            continue;
        if (actual->pointee->kind == TYPE_POINTER)
            clobber(walk, state, actual->value, NULL);
        else
            havoc_scalars(walk, state, actual->value);
    }
    walk->is_impure = true;
    call_return(walk, state, call,
                term_intern(&walk->terms, TERM_UNKNOWN, UNKNOWN_PENDING,
                            walk_key(walk, CALL_RESULT_KEY), NULL, NULL));
    return state;
}

State *call_function(Walk *walk, State *state, const Call *call) {
    const Routine *routine = walk->knowledge->graph->by_entity[call->callee->number];
    const Model *model = model_for_call(walk, call->callee);
    walk->callee = call->callee->name;
    if (call->callee->is_noreturn && !model) {
        for (uint32_t i = 0; i < call->count; i++)
            if (call_prints_text(call, i))
                use(walk, state, call->arguments[i].value, true, NULL);
        walk->may_end_process = true;
        state_discard(&walk->states, state);
        return NULL;
    }
    walk_blame(walk, ENDING_KEPT, NULL);
    if (model)
        return call_model(walk, state, call, model);
    retained_forget(state);
    /* The file that defines it may have been compiled for another program, with other macros. */
    if (routine && walk->body && !call->signature->is_variadic && call->signature->members.count &&
        call->callee->body->parameter_count != call->count)
        routine = NULL;
    return routine ? call_routine(walk, state, call, routine) : call_unknown(walk, state, call);
}
