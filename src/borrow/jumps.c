/* Calls that may leave by longjmp. In strict code one that is lent a `jmp_buf` may, and the flow
 * goes from it back to each setjmp before it: what is borrowed there must last until the jump. */
#include "borrow/calls.h"

static bool is_lent_a_handler(const Call *call) {
    if (!call->lowering->flow->is_strict || is_library(call) ||
        (call->callee && call->callee->symbol->returns_twice))
        return false;
    for (uint32_t i = 0; i < call->count; i++)
        if (call->arguments[i].value.path && call->arguments[i].value.path->shape->leads_to_handler)
            return true;
    return false;
}

void emit_jump(const Call *call) {
    Lowering *lowering = call->lowering;
    bool may_come_back = is_lent_a_handler(call);
    if ((may_come_back && !call->callee) ||
        hidden_effects(lowering->callees, lowering->module, call->statement,
                       lowering->flow->is_strict) &
            EFFECT_JUMPS)
        emit(lowering, EVENT_JUMP, NULL)->name = call->name;
    if (!may_come_back || !lowering->handlers->len)
        return;
    uint32_t node = end_node(lowering);
    for (uint32_t i = 0; i < lowering->handlers->len; i++)
        add_edge(lowering, node, g_array_index(lowering->handlers, uint32_t, i));
    add_edge(lowering, node, begin_node(lowering));
}

void begin_handler(Lowering *lowering) {
    uint32_t before = end_node(lowering), handler = begin_node(lowering);
    add_edge(lowering, before, handler);
    g_array_append_val(lowering->handlers, handler);
}
