/* The life of a collected heap in strict code.
 *
 * Types do not tell heaps apart, so all that a function can reach belongs to one: a heap is opened
 * only where nothing that leads to another is in use. And a heap may close wherever its owner is
 * moved or dropped, so no collected pointer may be in use there. A handle may, as it then gives
 * NULL.
 */
#include "borrow/complain.h"
#include "borrow/order.h"
#include "borrow/path.h"

typedef struct {
    const Variable *variable;
    const Event *at;
} Question;

static bool is_of(const Event *event, const Question *question) {
    return event->path && event->path->variable == question->variable;
}

static bool takes_whole_value(const Event *event) {
    return !event->path->parent &&
           (event->kind == EVENT_DEAD || event->kind == EVENT_DROP || event->kind == EVENT_MOVE);
}

static bool gives_value(const Event *event, const void *context) {
    const Question *question = context;
    bool writes = event->kind == EVENT_WRITE && event->content != CONTENT_EMPTY &&
                  !question->variable->is_blank;
    return is_of(event, question) && event->path->shape->leads_to_heap &&
           (writes || (event->kind == EVENT_LEND && event->step != question->at->step));
}

static bool had_none(const Event *event, const void *question) {
    return is_of(event, question) && takes_whole_value(event);
}

static bool ends_value(const Event *event, const void *context) {
    const Question *question = context;
    if (!is_of(event, question))
        return false;
    return event->kind == EVENT_DEAD || (event->kind == EVENT_WRITE && !event->path->parent) ||
           (event->step == question->at->step && takes_whole_value(event));
}

static bool uses_value(const Event *event, const void *question) {
    return is_of(event, question) && !ends_value(event, question) && event->kind != EVENT_SET &&
           event->kind != EVENT_ASSUME;
}

static bool is_in_use(const Flow *flow, const Variable *variable, uint32_t point) {
    Question question = {variable, flow_event(flow, point)};
    Role role = variable->root->shape->role;
    bool is_given = variable->kind == VARIABLE_PARAMETER && role != ROLE_OUT;
    bool is_the_callers =
        variable->kind == VARIABLE_RESULT ||
        (variable->kind == VARIABLE_PARAMETER && role >= ROLE_REF && role != ROLE_SINK);
    bool is_needed = is_the_callers || is_used_by_another_operand(flow, variable, question.at) ||
                     flow_search_until(flow, point, true, uses_value, ends_value, &question);
    return is_needed &&
           (is_given || flow_search_until(flow, point, false, gives_value, had_none, &question));
}

static void check_turn(Flow *flow, uint32_t point) {
    const Event *event = flow_event(flow, point);
    for (uint32_t v = 0; v < flow->variables->len; v++) {
        const Variable *variable = flow_variable(flow, v);
        const Shape *shape = variable->root->shape;
        if (!(event->opens_heap ? shape->leads_to_heap : shape->needs_heap) ||
            !is_in_use(flow, variable, point))
            continue;
        const char *name = path_name(flow, variable->root);
        complain(
            flow, NULL,
            &(Complaint){
                .kind = "unproved",
                .span = event->span,
                .message = SAY(flow,
                               event->opens_heap
                                   ? "a collected heap is opened while %s leads to another, so "
                                     "their objects may meet"
                                   : "a collected heap may be closed while %s still points into it",
                               name),
                .label = "not provable under --strict",
                .help = event->opens_heap ? "work on one heap at a time; a function that opens one "
                                            "returns it, or fills a `tn_out`"
                                          : "keep the heap where it is until then, or keep a "
                                            "handle from `tn_gc_root`",
                .notes = {{variable->span, SAY(flow, "%s is declared here", name)}}});
        return;
    }
}

void check_heap_lives(Flow *flow) {
    for (uint32_t point = 0; point < flow->events->len && !flow_has_heard_enough(flow); point++)
        if (flow_event(flow, point)->opens_heap || flow_event(flow, point)->closes_heap)
            check_turn(flow, point);
}
