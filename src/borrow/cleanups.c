/* The call that a `cleanup` attribute makes. It is a drop, which may find its variable empty, if
 * its function takes what the variable owns. In strict code any other is a call like the rest. */
#include "borrow/calls.h"

static bool takes_its_value(const Call *call, const Path *variable) {
    const Passing *argument = call->arguments;
    if (!argument->slot)
        return is_library(call); /* it ends a guard */
    return argument->shape->role == ROLE_SINK && !argument->slot->has_lenders &&
           shapes_agree(variable->shape, argument->shape->target);
}

/* The locals that were declared after it have ended by then, though a return does not say so. */
static void end_later_locals(Lowering *lowering, const Variable *variable) {
    for (uint32_t i = lowering->body->locals.count; i-- > 0;) {
        Variable *later = lowering->locals[i].variable;
        if (later == variable)
            break;
        if (later && later->kind == VARIABLE_LOCAL && later->name && !later->cleanup)
            emit(lowering, EVENT_DEAD, later->root);
    }
}

bool lower_cleanup(const Call *call) {
    Lowering *lowering = call->lowering;
    Value value = call->count ? call->arguments[0].value : (Value){0};
    if (!call->statement->is_cleanup || value.kind != VALUE_ADDRESS ||
        !(value.path->shape->is_tracked || call->signature->is_annotated))
        return false;
    Path *path = value.path;
    bool follows_borrows =
        path->shape->has_drop || !is_library(call) || g_str_equal(call->name, "tn_scope_end_");
    if (follows_borrows && lowering->flow->is_strict)
        end_later_locals(lowering, path->variable);
    if (must_prove(lowering) && !takes_its_value(call, path))
        return false;
    emit_collection(lowering, call->statement);
    emit_closing(lowering, path);
    emit(lowering, EVENT_DROP, path);
    if (!is_library(call))
        emit_jump(call);
    return true;
}
