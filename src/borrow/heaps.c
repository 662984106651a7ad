/* Collected objects in strict code.
 *
 * Any two collected pointers may be equal, and a collection may drop what an object owns. So all
 * collected objects are one place: a borrow of any of them is a loan of that place, and a store
 * into any, or a call that may reach one, changes it.
 */
#include "borrow/lower.h"

static Path *collected_place(Lowering *lowering) {
    static const Type nothing = {.kind = TYPE_VOID};
    if (!lowering->collected) {
        Shape *shape = POOL_NEW(lowering->flow->pool, Shape, 1);
        *shape = (Shape){.module = lowering->module, .type = &nothing};
        lowering->collected = variable_new(lowering->flow, VARIABLE_COLLECTED, NULL, lowering->span,
                                           shape, (Regions){NO_REGION, 0})
                                  ->root;
    }
    return lowering->collected;
}

/* The first pointer on the path that neither owns nor borrows. The path must have one. */
static const Path *first_raw_pointer(const Path *path) {
    while (path->reach == REACH_RAW)
        path = path->parent;
    return path;
}

bool is_in_collected_object(const Lowering *lowering, const Path *path) {
    return path->reach == REACH_RAW && must_prove(lowering) &&
           first_raw_pointer(path)->shape->is_collected;
}

static bool is_shared(const Path *path) {
    for (const Path *step = path; !step->parent->shape->is_collected; step = step->parent)
        if (step->step == STEP_DEREF && step->parent->shape->role == ROLE_REF)
            return true;
    return path->is_counted;
}

Event *touch_collected(Lowering *lowering, EventKind kind, const Path *path) {
    if (event_kind_changes(kind) && is_shared(path))
        reject_unproved(lowering,
                        SAY(lowering->flow, "%s is changed, but others share it",
                            path_name(lowering->flow, path)),
                        NULL);
    emit(lowering, EVENT_PEEK, (Path *)first_raw_pointer(path));
    bool is_borrow = kind == EVENT_SHARE || kind == EVENT_LEND;
    Event *event = emit(lowering,
                        is_borrow                  ? kind
                        : event_kind_changes(kind) ? EVENT_UPDATE
                                                   : EVENT_READ,
                        collected_place(lowering));
    event->source = path;
    return event;
}

void reject_move_from_collected(Lowering *lowering, const Path *path) {
    reject_unproved(lowering,
                    SAY(lowering->flow,
                        "%s is moved out of a collected object, which still counts on it",
                        path_name(lowering->flow, path)),
                    "use `tn_move`");
}

void emit_collection(Lowering *lowering, const Statement *call) {
    if (lowering->flow->is_strict &&
        hidden_effects(lowering->callees, lowering->module, call, true) & EFFECT_REACHES_COLLECTED)
        emit(lowering, EVENT_UPDATE, collected_place(lowering));
}

/* May the function release it for good, with nothing of its caller's pointing into it? */
static bool is_ours_to_close(const Path *path) {
    return path->reach == REACH_OWNED || path->variable->root->shape->role >= ROLE_OUT;
}

void emit_closing(Lowering *lowering, const Path *path) {
    if (!path->shape->owns_heap || !must_prove(lowering))
        return;
    if (!is_ours_to_close(path))
        reject_unproved(lowering,
                        SAY(lowering->flow,
                            "the heap in %s may be closed while a caller points into it",
                            path_name(lowering->flow, path)),
                        "take its owner as `tn_own` or `tn_sink`");
    emit(lowering, EVENT_UPDATE, collected_place(lowering))->closes_heap = true;
}

/* A function that gives something of a heap, and is given nothing of one, has opened it. */
void emit_opening(Lowering *lowering, const Entity *callee, const Signature *signature) {
    if (callee && name_is_reserved(callee->name) &&
        !entity_is_among(callee, " tn_gc_open tn_gc_try_open "))
        return;
    bool gives = false, is_given = false;
    for (uint32_t i = 0; i < signature->slot_count; i++) {
        const Shape *shape = signature->slots[i].shape;
        *(i == 0 || shape->role == ROLE_OUT ? &gives : &is_given) |= shape->leads_to_heap;
    }
    if (gives && !is_given)
        emit(lowering, EVENT_NOTHING, NULL)->opens_heap = true;
}

/* Strict code has only one to give, but its callers may not be strict. */
void check_one_heap(Lowering *lowering, Value argument) {
    if (argument.kind != VALUE_PLACE || argument.path->variable->kind != VARIABLE_PARAMETER ||
        !argument.path->shape->target ||
        !shape_is_named(argument.path->shape->target, "tn_gc_heap"))
        return;
    if (lowering->heap && lowering->heap != argument.path->variable)
        reject_unproved(lowering, "objects of two collected heaps may meet in this function",
                        "work on one heap in each function");
    lowering->heap = argument.path->variable;
}
