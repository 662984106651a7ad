/* Emits accesses, with the rules that one access breaks by itself: writing through a shared borrow,
 * and what --strict cannot prove. */
#include "borrow/lower.h"
#include "borrow/order.h"

Event *emit(Lowering *lowering, EventKind kind, Path *path) {
    Flow *flow = lowering->flow;
    Event event = {.kind = kind,
                   .region = NO_REGION,
                   .node = flow->nodes->len - 1,
                   .step = lowering->step,
                   .evaluation = lowering->evaluation,
                   .is_by_call = lowering->at < lowering->block_end &&
                                 lowering->statements[lowering->at]->kind == STATEMENT_CALL,
                   .path = path,
                   .span = lowering->span};
    g_array_append_val(flow->events, event);
    extents_add(flow, flow->events->len - 1);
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

/* As PTHREAD_MUTEX_INITIALIZER is. */
static bool is_system_initialiser(const Lowering *lowering, const Path *member) {
    if (lowering->at >= lowering->block_end || !member->parent->shape->type->is_from_system)
        return false;
    const Statement *statement = lowering->statements[lowering->at];
    return statement->span.in_macro &&
           (statement->kind == STATEMENT_ZERO ||
            (statement->kind == STATEMENT_COPY && statement->a.kind == OPERAND_INTEGER));
}

/* A mutex may be borrowed from anywhere, as long as every thread may have its content. */
static bool is_lockable(EventKind kind, const Path *path) {
    return kind == EVENT_SHARE && access_reaches(path->variable->root, DEPTH_VALUE, path) &&
           shape_is_named(path->shape, "tn_mutex_") && !path->shape->is_unshareable;
}

static void check_provable(Lowering *lowering, EventKind kind, const Path *path) {
    Flow *flow = lowering->flow;
    const Variable *variable = path->variable;
    for (const Path *step = path; variable->real_target && step->parent; step = step->parent)
        if (step->depth == 2 && step->step == STEP_CAST)
            check_cast(lowering, step->parent, step->shape, event_kind_changes(kind));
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
                 !is_system_initialiser(lowering, step) &&
                 (step->shape->has_pointers || (event_kind_changes(kind) && base->has_pointers)))
            reject_unproved(lowering,
                            SAY(flow, "%s holds a pointer as one type and is used as another",
                                path_name(flow, step->parent)),
                            base->type->kind == TYPE_UNION ? "declare the variants with `TN_ENUM`"
                                                           : NULL);
    }
    const Shape *whole = variable->root->shape;
    if (variable->kind == VARIABLE_GLOBAL && whole->leads_to_heap && !whole->owns)
        reject_unproved(lowering,
                        SAY(flow, "the global %s may outlast its collected object or heap",
                            path_name(flow, variable->root)),
                        "pass it as a parameter");
    if (variable->kind == VARIABLE_GLOBAL && (whole->owns || whole->holds_exclusive) &&
        !is_lockable(kind, path))
        reject_unproved(lowering,
                        SAY(flow, "any call may release what the global %s holds",
                            path_name(flow, variable->root)),
                        "pass it as a parameter, or keep it in a `tn_mutex_t`");
}

static void complain_of_sharing(Lowering *lowering, EventKind kind, const Path *path) {
    Flow *flow = lowering->flow;
    const Path *pointer = path;
    while (pointer->reach == REACH_SHARED || pointer->is_counted)
        pointer = pointer->parent;
    const char *name = path_name(flow, path), *through = path_name(flow, pointer);
    const char *action = kind == EVENT_MOVE   ? "moved or released"
                         : kind == EVENT_LEND ? "borrowed mutably"
                                              : "changed";
    Complaint complaint = {.kind =
                               kind == EVENT_MOVE ? "move-out-of-borrow" : "write-through-shared",
                           .span = lowering->span,
                           .label = SAY(flow, "%s here", action)};
    if (shape_is_borrow(pointer->shape)) {
        complaint.message = SAY(flow, "%s is %s, but %s is a shared borrow", name, action, through);
        complaint.help = SAY(flow, "make %s `tn_mut`", through);
    } else {
        complaint.message =
            SAY(flow, "%s is %s, but %s shares it with others", name, action, through);
        complaint.help = "use `tn_get_mut`, `tn_make_mut`, a cell, a mutex or an atomic";
    }
    if (!pointer->parent && pointer->variable->kind != VARIABLE_TEMPORARY)
        complaint.notes[0] =
            (Remark){pointer->variable->span, SAY(flow, "%s is declared here", through)};
    complain(flow, NULL, &complaint);
}

Event *touch(Lowering *lowering, EventKind kind, Path *path) {
    if (must_prove(lowering)) {
        check_encapsulation(lowering, kind, path);
        check_provable(lowering, kind, path);
    }
    if (is_in_collected_object(lowering, path))
        return touch_collected(lowering, kind, path);
    if (path->reach == REACH_RAW) {
        if (event_kind_changes(kind) && path->shape->owns)
            emit(lowering, EVENT_STIR, path);
        while (path->reach == REACH_RAW)
            path = path->parent;
        emit(lowering, EVENT_PEEK, path);
        return NULL;
    }
    if ((path->reach == REACH_SHARED || path->is_counted) && event_kind_changes(kind)) {
        bool is_atomic = path->shape->type->is_atomic && !path->shape->owns && kind != EVENT_LEND;
        if (!is_atomic && !(lowering->is_unsafe && kind == EVENT_LEND))
            complain_of_sharing(lowering, kind, path);
        kind = kind == EVENT_LEND ? EVENT_SHARE : EVENT_READ;
    }
    return emit(lowering, kind, path);
}
