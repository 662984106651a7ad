/* Emits accesses, with the rules that one access breaks by itself: writing through a shared borrow,
 * what --strict cannot prove, and operands whose order C leaves open. */
#include "borrow/lower.h"

Event *emit(Lowering *lowering, EventKind kind, Path *path) {
    Flow *flow = lowering->flow;
    Event event = {.kind = kind,
                   .region = NO_REGION,
                   .node = flow->nodes->len - 1,
                   .path = path,
                   .span = lowering->span};
    g_array_append_val(flow->events, event);
    return flow_event(flow, flow->events->len - 1);
}

void reject_unproved(Lowering *lowering, const char *message, const char *help) {
    if (must_prove(lowering))
        complain(lowering->flow, NULL,
                 &(Complaint){.kind = "unproved",
                              .span = lowering->span,
                              .message = message,
                              .label = "not provable under --strict",
                              .help = help ? SAY(lowering->flow,
                                                 "%s, or vouch for it with `tn_unsafe`", help)
                                           : "vouch for it with `tn_unsafe`"});
}

static bool changes(EventKind kind) {
    return kind == EVENT_LEND || kind == EVENT_MOVE || kind == EVENT_WRITE || kind == EVENT_UPDATE;
}

static void check_provable(Lowering *lowering, EventKind kind, const Path *path) {
    Flow *flow = lowering->flow;
    const Variable *variable = path->variable;
    if (variable->is_trusted)
        return;
    for (const Path *step = path; step->parent; step = step->parent) {
        const Shape *base = step->parent->shape;
        if (step->step == STEP_DEREF && !base->role && !base->is_collected)
            reject_unproved(
                lowering,
                SAY(flow, "%s is followed, but is not annotated", path_name(flow, step->parent)),
                "mark it `tn_own`, `tn_ref` or `tn_mut`");
        else if (step->step == STEP_CAST && step->shape != base &&
                 (step->shape->has_pointers || (changes(kind) && base->has_pointers)))
            reject_unproved(lowering,
                            SAY(flow, "%s holds a pointer as one type and is used as another",
                                path_name(flow, step->parent)),
                            NULL);
    }
    const Shape *whole = variable->root->shape;
    if (variable->kind == VARIABLE_GLOBAL && (whole->owns || whole->holds_exclusive))
        reject_unproved(lowering,
                        SAY(flow, "any call may release what the global %s holds",
                            path_name(flow, variable->root)),
                        "pass it as a parameter");
}

static void complain_of_sharing(Lowering *lowering, EventKind kind, const Path *path) {
    Flow *flow = lowering->flow;
    const Path *pointer = path;
    while (pointer->reach == REACH_SHARED || pointer->is_counted)
        pointer = pointer->parent;
    const char *name = path_name(flow, path), *through = path_name(flow, pointer);
    const char *deed = kind == EVENT_MOVE   ? "moved or released"
                       : kind == EVENT_LEND ? "borrowed mutably"
                                            : "changed";
    Complaint complaint = {.kind =
                               kind == EVENT_MOVE ? "move-out-of-borrow" : "write-through-shared",
                           .span = lowering->span,
                           .label = SAY(flow, "%s here", deed)};
    if (shape_is_borrow(pointer->shape)) {
        complaint.message = SAY(flow, "%s is %s, but %s is a shared borrow", name, deed, through);
        complaint.help = SAY(flow, "make %s `tn_mut`", through);
    } else {
        complaint.message =
            SAY(flow, "%s is %s, but %s shares it with others", name, deed, through);
        complaint.help = "use `tn_get_mut`, `tn_make_mut` or a cell";
    }
    if (!pointer->parent && pointer->variable->kind != VARIABLE_TEMPORARY)
        complaint.notes[0] =
            (Remark){pointer->variable->span, SAY(flow, "%s is declared here", through)};
    complain(flow, NULL, &complaint);
}

Event *touch(Lowering *lowering, EventKind kind, Path *path) {
    if (must_prove(lowering))
        check_provable(lowering, kind, path);
    if (path->reach == REACH_RAW) {
        if (changes(kind) && path->shape->owns)
            emit(lowering, EVENT_STIR, path);
        while (path->reach == REACH_RAW)
            path = path->parent;
        emit(lowering, EVENT_PEEK, path);
        return NULL;
    }
    if ((path->reach == REACH_SHARED || path->is_counted) && changes(kind)) {
        complain_of_sharing(lowering, kind, path);
        kind = EVENT_READ;
    }
    return emit(lowering, kind, path);
}

/* Could the event have freed, or cut loose, what was found through `path`? */
static bool undermines(const Event *event, const Path *path, bool is_value) {
    if (event->kind != EVENT_WRITE && event->kind != EVENT_LEND)
        return false;
    if (path->reach == REACH_RAW || !path_is_prefix(event->path, path))
        return false;
    return (is_value && path->shape->is_tracked) || !access_reaches(event->path, DEPTH_VALUE, path);
}

static bool was_read(const Flow *flow, const LocalFacts *temporary, const Path *path) {
    for (uint32_t point = temporary->began; point < temporary->finished; point++) {
        const Path *read = flow_event(flow, point)->path;
        if (read && path_is_prefix(path, read))
            return true;
    }
    return false;
}

void check_order(Lowering *lowering, const LocalFacts *temporary) {
    Flow *flow = lowering->flow;
    Value value = temporary->value;
    lowering->began = MIN(lowering->began, temporary->began);
    for (uint32_t point = temporary->finished; point < lowering->first_event; point++) {
        const Event *event = flow_event(flow, point);
        if (!event->path || event->path->variable->kind == VARIABLE_TEMPORARY)
            continue;
        bool is_move = event->kind == EVENT_MOVE;
        if (is_move ? !was_read(flow, temporary, event->path)
                    : !value.path || !undermines(event, value.path, value.kind == VALUE_PLACE))
            continue;
        const char *name = path_name(flow, event->path);
        complain(flow, NULL,
                 &(Complaint){.kind = "unsequenced",
                              .span = event->span,
                              .message = SAY(flow, "%s is %s by one operand and used by another",
                                             name, is_move ? "moved" : "changed"),
                              .label = "compilers differ on whether this happens first",
                              .help = "compute one of them in a statement of its own"});
        return;
    }
}
