/* Locals with collected pointers or function pointers. Those are copied freely, so moves.c does not
 * follow them; here the first use of each variable must come after a store of such a pointer. */
#include "borrow/complain.h"
#include "borrow/path.h"

static bool holds_unfollowed(const Shape *shape) {
    return shape->holds_collected || shape->holds_function;
}

static bool uses_pointer(const Event *event, const void *variable) {
    return event->path && event->path->variable == variable &&
           holds_unfollowed(event->path->shape) &&
           (event->kind == EVENT_PEEK || event->kind == EVENT_READ || event->kind == EVENT_SHARE);
}

static bool sets_pointer(const Event *event, const void *variable) {
    return event->path && event->path->variable == variable &&
           holds_unfollowed(event->path->shape) &&
           (event->kind == EVENT_WRITE || event->kind == EVENT_LEND);
}

void check_unset_pointers(Flow *flow) {
    for (uint32_t v = 0; v < flow->variables->len; v++) {
        const Variable *variable = flow_variable(flow, v);
        const Event *use = flow_event(flow, 0);
        if (variable->kind != VARIABLE_LOCAL || !variable->name ||
            !holds_unfollowed(variable->root->shape) || sets_pointer(use, variable))
            continue;
        if (!uses_pointer(use, variable))
            use = flow_search_until(flow, 0, true, uses_pointer, sets_pointer, variable);
        if (use)
            complain_of_unset(flow, use, use->path);
    }
}
