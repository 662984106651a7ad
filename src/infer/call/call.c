#include "infer/call/call.h"

#include "infer/domain/memory.h"
#include "infer/domain/objects.h"

void call_return(Walk *walk, State *state, const Call *call, const Term *result) {
    if (!call->target.base)
        return;
    if (call->returns_record) {
        store_unknowns(walk, state, call->target);
        return;
    }
    term_notes(result->root)->was_carried = true;
    walk_blame(walk, ENDING_STORED_AWAY, NULL);
    if (call->whole_target.bits != call->target.bits)
        erase(state, call->whole_target);
    store(walk, state, call->target,
          call->result_type->kind == TYPE_POINTER ? term_as_pointer(result) : result, STEP_NONE);
}

const Summary *call_callee_summary(const Walk *walk) {
    const Routine *callee = calls_callee(walk->knowledge->graph, walk->module, walk->statement);
    return callee ? walk_summary_of(walk, callee) : NULL;
}

const Term *call_any_result(Walk *walk) {
    return term_leaf(&walk->terms, TERM_UNKNOWN, walk_key(walk, CALL_RESULT_KEY));
}

const Term *call_answer(Walk *walk, const State *state, const Call *call) {
    enum { MOST_ARGUMENTS = 4 };
    if (!call->callee || call->count > MOST_ARGUMENTS)
        return call_any_result(walk);
    int64_t key = (int64_t)walk->turn_stamp << 32 | call->callee->number;
    const Term *answer = term_intern(&walk->terms, TERM_UNKNOWN, UNKNOWN_ANSWER, key, NULL, NULL);
    for (uint32_t i = 0; i < call->count; i++) {
        const Term *value = call->arguments[i].value;
        /* We may have written to it since the last time. */
        bool may_change = term_is_private(value->root) && value->is_pointer &&
                          !call->arguments[i].is_handle &&
                          (value->root->kind == TERM_LOCAL || !actual_is_text(&call->arguments[i]));
        if (may_change || value->depth >= DEEPEST_TERM ||
            state_flags(state, value->root) & HELD_HAVOCKED)
            return call_any_result(walk);
        answer = term_intern(&walk->terms, TERM_UNKNOWN, UNKNOWN_ANSWER, key, answer, value);
    }
    return answer;
}

static bool only_reads(const Walk *walk, const Call *call, uint32_t index) {
    const Actual *actual = &call->arguments[index];
    if (index >= call->signature->members.count && call->callee &&
        call->callee->symbol->takes_format)
        return true;
    const Type *target =
        actual->type->kind == TYPE_POINTER ? walk_type(walk, actual->type->target) : NULL;
    return target && target->is_const && target->kind != TYPE_VOID;
}

/* Asked twice about the same object, it is taken to give the same number. */
static bool is_getter(const Walk *walk, const Call *call) {
    return call->count == 1 && call->result_type->kind <= TYPE_INTEGER &&
           !call->signature->is_variadic && only_reads(walk, call, 0) &&
           type_is_record(walk_type(walk, call->arguments->type->target));
}

State *call_unknown(Walk *walk, State *state, const Call *call) {
    walk_blame(walk, ENDING_UNKNOWN_CALL, NULL);
    bool is_pure = call->callee && call->callee->symbol->is_pure;
    const Term *result =
        is_pure || is_getter(walk, call) ? call_answer(walk, state, call) : call_any_result(walk);
    for (uint32_t i = 0; i < call->count; i++) {
        const Actual *actual = &call->arguments[i];
        if (actual->is_record) {
            drain(walk, state, actual->value);
        } else if (actual->type->kind != TYPE_POINTER && !actual->is_handle) {
            if (actual->type->size >= sizeof(int) && !is_pure && !only_reads(walk, call, i))
                escape(walk, state, actual->value);
        } else {
            if (!actual->is_handle &&
                (i < call->signature->members.count || call_prints_text(call, i)))
                use(walk, state, actual->value, true, NULL);
            if (is_pure || only_reads(walk, call, i)) {
                /* It may hand back what it was given, under a name that we would not know. */
                if (call->result_type->kind == TYPE_POINTER && !actual_is_text(actual))
                    drain(walk, state, actual->value);
                continue;
            }
            escape(walk, state, actual->value);
            clobber(walk, state, actual->value, NULL);
            if (term_is_object(actual->value->root))
                state_note_aliased(state, UINT64_MAX);
        }
    }
    if (!is_pure) {
        clobber_outside(walk, state, NULL);
        walk->is_impure = true;
    }
    if (call->callee && call->callee->symbol->allocation.returns_nonnull)
        state_set_fact(&walk->states, state, result, RANGE_NOT_ZERO);
    call_return(walk, state, call, result);
    return state;
}
