/* Follows where each local may point, in no particular order: a cast or an unannotated local must
 * not hide that a pointer is collected. */
#include "borrow/collected.h"

#include "borrow/complain.h"

enum {
    INTO_COLLECTED = 1,
    INTO_UNTRACED = 2, /* a global, or memory from an allocator */
    THREAD_BOUND = 4,
};

typedef struct {
    Flow *flow;
    Callees *callees;
    const Module *module;
    uint8_t *origins; /* by local */
} Tracker;

static const Shape *shape_in(const Tracker *tracker, TypeId type) {
    return shape_of(tracker->callees->shapes, tracker->module, type);
}

static unsigned origin_of_shape(const Shape *shape) {
    return (shape->holds_collected ? INTO_COLLECTED : 0) |
           (shape->role == ROLE_OWN ? INTO_UNTRACED : 0) |
           (shape->is_thread_bound ? THREAD_BOUND : 0);
}

static unsigned origin_of_place(const Tracker *tracker, PlaceId id) {
    const Place *place = unit_place(tracker->module->unit, id);
    return origin_of_shape(shape_in(tracker, place->type)) |
           (place->kind == PLACE_LOCAL ? tracker->origins[place->local.index] : 0);
}

static unsigned origin_of(const Tracker *tracker, Operand operand) {
    if (operand.kind != OPERAND_PLACE)
        return 0;
    return origin_of_place(tracker, operand.place) |
           origin_of_shape(shape_in(tracker, operand.type));
}

/* What kind of memory the place lies in. */
static unsigned memory_of(const Tracker *tracker, PlaceId id) {
    const Place *place = unit_place(tracker->module->unit, id);
    while (place->kind == PLACE_FIELD || place->kind == PLACE_INDEX)
        place = unit_place(tracker->module->unit, place->base);
    if (place->kind == PLACE_DEREF)
        return origin_of_place(tracker, place->base) & ~THREAD_BOUND;
    return place->kind == PLACE_GLOBAL ? INTO_UNTRACED : 0;
}

static unsigned origin_of_result(const Tracker *tracker, const Statement *statement) {
    switch (statement->kind) {
    case STATEMENT_COPY:
    case STATEMENT_OFFSET:
        return origin_of(tracker, statement->a);
    case STATEMENT_ADDRESS:
        return memory_of(tracker, statement->a.place) |
               (origin_of(tracker, statement->a) & THREAD_BOUND);
    case STATEMENT_CALL: {
        const Entity *callee = called_entity(tracker->module, statement);
        if (!callee)
            return 0;
        unsigned origin =
            origin_of_shape(signature_of_entity(tracker->callees, callee)->slots[0].shape);
        bool is_new = infer_result(tracker->callees->inference, callee).role == RESULT_OWNED;
        return is_new && !(origin & INTO_COLLECTED) ? origin | INTO_UNTRACED : origin;
    }
    default:
        return 0;
    }
}

static void judge_store(const Tracker *tracker, Span span, unsigned memory, bool has_barrier) {
    if (memory & INTO_COLLECTED && !has_barrier)
        complain(tracker->flow, NULL,
                 &(Complaint){
                     .kind = "skipped-barrier",
                     .span = span,
                     .message =
                         "a collected pointer is stored in a collected object without the barrier",
                     .label = "the collector does not see this store",
                     .help = "use `tn_gc_set`"});
    else if (memory & INTO_UNTRACED)
        complain(
            tracker->flow, NULL,
            &(Complaint){.kind = "untraced-pointer",
                         .span = span,
                         .message = "a collected pointer is kept where the collector does not look",
                         .label = "its object may be moved or freed at any allocation",
                         .help = "hold it through `tn_gc_root`"});
}

static bool points_to_collected_pointers(const Tracker *tracker, Operand operand) {
    if (operand.kind != OPERAND_PLACE)
        return false;
    const Shape *shape = shape_in(tracker, unit_place(tracker->module->unit, operand.place)->type);
    return shape->target && shape->target->holds_collected;
}

static void judge_call(const Tracker *tracker, const Statement *statement) {
    const Entity *callee = called_entity(tracker->module, statement);
    const Argument *arguments = &tracker->module->unit->arguments[statement->arguments.first];
    uint32_t count = statement->arguments.count;
    if (count < 3)
        return;
    if (entity_is_among(callee, " memcpy memmove ") &&
        points_to_collected_pointers(tracker, arguments[1].value))
        judge_store(tracker, statement->span, origin_of(tracker, arguments[0].value), false);
    if (entity_is_among(callee, " tn_gc_store ") &&
        origin_of(tracker, arguments[2].value) & INTO_COLLECTED)
        judge_store(tracker, statement->span, origin_of(tracker, arguments[1].value), true);
    if (entity_is_among(callee, " pthread_create thrd_create ") &&
        origin_of(tracker, arguments[count - 1].value) & THREAD_BOUND)
        complain(tracker->flow, NULL,
                 &(Complaint){.kind = "not-sendable",
                              .span = arguments[count - 1].span,
                              .message = "an Rc or a collected pointer is handed to another thread",
                              .label = "this is one, or leads to one",
                              .help = "share the value through an Arc, whose count is atomic"});
}

void check_collected(Flow *flow, Callees *callees, const Entity *function) {
    const Unit *unit = function->module->unit;
    const Body *body = function->body;
    Tracker tracker = {flow, callees, function->module,
                       POOL_NEW(flow->pool, uint8_t, body->locals.count)};
    bool is_concerned = false;
    for (uint32_t i = 0; i < body->places.count; i++)
        is_concerned |=
            shape_in(&tracker, unit->places[body->places.first + i].type)->is_thread_bound;
    FOR_EACH_STATEMENT(statement, unit, body)
    if (statement->kind == STATEMENT_CALL && called_entity(function->module, statement))
        is_concerned |= signature_of_entity(callees, called_entity(function->module, statement))
                            ->slots[0]
                            .shape->is_thread_bound;
    if (!is_concerned)
        return;
    for (bool grew = true; grew;) {
        grew = false;
        FOR_EACH_STATEMENT(statement, unit, body) {
            const Place *target = unit_place(unit, statement->target);
            if (!statement->target.index || target->kind != PLACE_LOCAL)
                continue;
            unsigned origin = origin_of_result(&tracker, statement);
            grew |= (origin & ~tracker.origins[target->local.index]) != 0;
            tracker.origins[target->local.index] |= origin;
        }
    }
    FOR_EACH_STATEMENT(statement, unit, body) {
        if (statement->kind == STATEMENT_CALL)
            judge_call(&tracker, statement);
        if (statement->target.index && origin_of_result(&tracker, statement) & INTO_COLLECTED)
            judge_store(&tracker, statement->span, memory_of(&tracker, statement->target), false);
    }
}
