/* Judges each store and each new thread that origins.c tells of. */
#include "borrow/collected.h"

#include "borrow/complain.h"

static Complaint breach_of(const Escape *escape) {
    if (escape->sent & FROM_THREAD_BOUND)
        return (Complaint){.kind = "not-sendable",
                           .message = "an Rc or a collected pointer is handed to another thread",
                           .label = "this is one, or leads to one",
                           .help = "share the value through an Arc, whose count is atomic"};
    bool is_collected = escape->value & FROM_COLLECTED;
    bool is_traced = escape->memory & FROM_COLLECTED && !escape->is_undescribed;
    if (is_traced && !escape->has_barrier && (is_collected || escape->hits_collected_field))
        return (Complaint){.kind = "skipped-barrier",
                           .message =
                               "a pointer in a collected object is changed without the barrier",
                           .label = "the collector does not see this store",
                           .help = "use `tn_gc_set`"};
    if (is_traced || !is_collected || escape->value & FROM_PINNED ||
        !(escape->memory & (FROM_COLLECTED | FROM_UNTRACED)))
        return (Complaint){0};
    return (Complaint){.kind = "untraced-pointer",
                       .message = "a collected pointer is kept where the collector does not look",
                       .label = "its object may be moved or freed at any allocation",
                       .help = escape->memory & FROM_COLLECTED
                                   ? "make the field a `tn_gc_t`, and list it in `TN_TYPE`"
                                   : "hold it through `tn_gc_root`"};
}

static void judge(const Escape *escape, void *context) {
    Flow *flow = context;
    Complaint complaint = breach_of(escape);
    if (!complaint.kind)
        return;
    complaint.span = escape->span;
    if (escape->through)
        complaint.message = SAY(flow, "%s, by `%s`", complaint.message, escape->through->name);
    complain(flow, NULL, &complaint);
}

void check_collected(Flow *flow, Origins *origins, const Entity *function) {
    origins_visit(origins, function, judge, flow);
}
