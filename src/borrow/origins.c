/* Every fact here only grows, so all functions are swept until none does. */
#include "borrow/origins.h"

enum { FIRST_PARAMETER_BIT = 4, MAX_PARAMETERS = 60, MAX_ESCAPES = 16 };

typedef struct {
    Sources at;    /* what a pointer points into; for a struct or array, any pointer in it */
    Sources holds; /* what the pointers in its target point into */
    Sources leads; /* whether anything that it leads to is bound to its thread */
} Origin;

typedef struct {
    Origin *places; /* by their number within the body */
    Origin result;
    Escape escapes[MAX_ESCAPES]; /* those that depend on its parameters */
    uint32_t escape_count;
} Facts;

struct Origins {
    Callees *callees;
    Facts **by_entity;
    bool *global_is_untraced; /* by entity: it is given a pointer to such memory somewhere */
    bool *member_is_untraced;
    bool grew;
};

typedef struct {
    Origins *origins;
    const Module *module;
    const Body *body;
    Facts *facts;
    EscapeVisitor *visit;
    void *context;
} Sweep;

static const Place *place_at(const Sweep *sweep, PlaceId id) {
    return unit_place(sweep->module->unit, id);
}

static const Shape *shape_in(const Sweep *sweep, TypeId type) {
    return shape_of(sweep->origins->callees->shapes, sweep->module, type);
}

static Origin either(Origin a, Origin b) {
    return (Origin){a.at | b.at, a.holds | b.holds, a.leads | b.leads};
}

static void grow(const Sweep *sweep, Origin *known, Origin more) {
    sweep->origins->grew |=
        more.at & ~known->at || more.holds & ~known->holds || more.leads & ~known->leads;
    *known = either(*known, more);
}

static Origin origin_of_shape(const Shape *shape) {
    return (Origin){.at = (shape->holds_collected ? FROM_COLLECTED : 0) |
                          (shape->role == ROLE_OWN ? FROM_UNTRACED : 0),
                    .holds = shape->target && shape->target->holds_collected ? FROM_COLLECTED : 0,
                    .leads = shape->is_thread_bound ? FROM_THREAD_BOUND : 0};
}

/* The elements of an array are one place with it. */
static PlaceId array_around(const Sweep *sweep, PlaceId id) {
    while (place_at(sweep, id)->kind == PLACE_INDEX)
        id = place_at(sweep, id)->base;
    return id;
}

static Origin *known_of(const Sweep *sweep, PlaceId id) {
    return &sweep->facts->places[array_around(sweep, id).index - sweep->body->places.first];
}

/* What all functions together know of a global or a field; else NULL. */
static bool *untraced_mark(const Sweep *sweep, PlaceId id) {
    const Place *place = place_at(sweep, id);
    if (place->kind == PLACE_GLOBAL)
        return &sweep->origins
                    ->global_is_untraced[sweep->module->entities[place->symbol.index]->number];
    const Member *member = place_member(sweep->module, id);
    return member ? &sweep->origins->member_is_untraced[member->number] : NULL;
}

static Origin origin_of_place(const Sweep *sweep, PlaceId id) {
    const Shape *shape = shape_in(sweep, place_at(sweep, id)->type);
    if (!shape->has_pointers)
        return (Origin){0};
    const bool *is_untraced = untraced_mark(sweep, id);
    Origin origin = either(origin_of_shape(shape), *known_of(sweep, id));
    origin.at |= is_untraced && *is_untraced ? FROM_UNTRACED : 0;
    return origin;
}

static Origin origin_of(const Sweep *sweep, Operand operand) {
    if (operand.kind != OPERAND_PLACE)
        return (Origin){0};
    return either(origin_of_place(sweep, operand.place),
                  origin_of_shape(shape_in(sweep, operand.type)));
}

/* What kind of memory the place lies in. */
static Sources memory_of(const Sweep *sweep, PlaceId id) {
    const Place *place = place_at(sweep, id);
    while (place->kind == PLACE_FIELD || place->kind == PLACE_INDEX)
        place = place_at(sweep, place->base);
    if (place->kind == PLACE_DEREF)
        return origin_of_place(sweep, place->base).at;
    return place->kind == PLACE_GLOBAL ? FROM_UNTRACED : 0;
}

static const Argument *argument_at(const Sweep *sweep, const Statement *call, uint32_t which) {
    return &sweep->module->unit->arguments[call->arguments.first + which];
}

static Origin passed(const Sweep *sweep, const Statement *call, uint32_t which) {
    return which < call->arguments.count ? origin_of(sweep, argument_at(sweep, call, which)->value)
                                         : (Origin){0};
}

/* Puts the arguments of the call in place of the callee's parameters. */
static Origin as_called(const Sweep *sweep, const Statement *call, Origin inside) {
    Origin outside = {inside.at & FROM_ANY_FIXED, inside.holds & FROM_ANY_FIXED,
                      inside.leads & FROM_ANY_FIXED};
    for (uint32_t i = 0; i < MIN(call->arguments.count, MAX_PARAMETERS); i++) {
        Sources bit = (Sources)1 << (FIRST_PARAMETER_BIT + i);
        Origin argument = passed(sweep, call, i);
        outside = either(outside, (Origin){inside.at & bit ? argument.at : 0,
                                           inside.holds & bit ? argument.at : 0,
                                           inside.leads & bit ? argument.leads : 0});
    }
    return outside;
}

static Origin result_of_call(const Sweep *sweep, const Statement *call) {
    const Entity *callee = called_entity(sweep->module, call);
    if (!callee)
        return (Origin){0};
    Callees *callees = sweep->origins->callees;
    Origin origin = origin_of_shape(signature_of_entity(callees, callee)->slots[0].shape);
    const Facts *facts = sweep->origins->by_entity[callee->number];
    if (facts)
        origin = either(origin, as_called(sweep, call, facts->result));
    if (entity_is_among(callee, " tn_checked_pin_ "))
        origin.at |= FROM_PINNED;
    else if (entity_is_among(callee, " tn_checked_get_ "))
        origin.at |= passed(sweep, call, 0).at & FROM_PINNED;
    else if (entity_is_among(callee, " tn_gc_open tn_gc_try_open "))
        origin.leads |= FROM_THREAD_BOUND;
    if (infer_result(callees->inference, callee).role == RESULT_OWNED ||
        entity_is_among(callee, " tn_checked_in_arena_ tn_arena_alloc tn_arena_try_alloc "
                                "tn_arena_alloc_zeroed "))
        origin.at |= FROM_UNTRACED;
    return origin;
}

static Origin result_of(const Sweep *sweep, const Statement *statement) {
    switch (statement->kind) {
    case STATEMENT_COPY:
    case STATEMENT_OFFSET:
        return origin_of(sweep, statement->a);
    case STATEMENT_ADDRESS: {
        Origin content = origin_of_place(sweep, statement->a.place);
        return (Origin){memory_of(sweep, statement->a.place), content.at, content.leads};
    }
    case STATEMENT_CALL:
        return result_of_call(sweep, statement);
    default:
        return (Origin){0};
    }
}

/* The structs around the place hold the value too, and the pointers to those lead to it. */
static void note_value(const Sweep *sweep, PlaceId id, Origin value) {
    bool *is_untraced = untraced_mark(sweep, id);
    if (is_untraced && !*is_untraced && value.at & FROM_UNTRACED)
        *is_untraced = sweep->origins->grew = true;
    for (const Place *place;; id = place->base) {
        place = place_at(sweep, id);
        grow(sweep, known_of(sweep, id), value);
        if (place->kind == PLACE_LOCAL && place->local.index == RESULT_LOCAL)
            grow(sweep, &sweep->facts->result, value);
        if (place->kind == PLACE_LOCAL || place->kind == PLACE_GLOBAL)
            return;
        if (place->kind == PLACE_DEREF)
            value = (Origin){.leads = value.leads};
    }
}

static bool matters(const Escape *escape) {
    return (escape->memory && (escape->value || escape->hits_collected_field)) || escape->sent;
}

static void tell(const Sweep *sweep, Escape escape) {
    if (matters(&escape))
        sweep->visit(&escape, sweep->context);
}

static void tell_of_callee(const Sweep *sweep, const Statement *call, const Entity *callee) {
    const Facts *facts = sweep->origins->by_entity[callee->number];
    for (uint32_t i = 0; facts && i < facts->escape_count; i++) {
        Escape escape = facts->escapes[i];
        Origin value = as_called(sweep, call, (Origin){.at = escape.value, .leads = escape.sent});
        escape.value = value.at;
        escape.sent = value.leads;
        escape.memory = as_called(sweep, call, (Origin){.at = escape.memory}).at;
        escape.span = call->span;
        escape.through = callee;
        tell(sweep, escape);
    }
}

static bool points_to_described(const Sweep *sweep, const Statement *call, uint32_t which) {
    Operand pointer = argument_at(sweep, call, which)->value;
    return pointer.kind == OPERAND_PLACE &&
           origin_of_shape(shape_in(sweep, place_at(sweep, pointer.place)->type)).holds;
}

static void sweep_call(const Sweep *sweep, const Statement *call) {
    const Entity *callee = called_entity(sweep->module, call);
    uint32_t count = call->arguments.count;
    if (!callee || !count)
        return;
    Origin first = passed(sweep, call, 0), second = passed(sweep, call, 1);
    Escape escape = {.span = call->span};
    if (entity_is_among(callee, " memcpy memmove memset tn_checked_fill_ tn_checked_share_ ")) {
        escape.value = second.holds;
        escape.memory = first.at;
        escape.hits_collected_field = first.holds & FROM_COLLECTED;
    } else if (entity_is_among(callee, " tn_checked_in_arena_ ")) {
        escape.value = second.holds;
        escape.memory = FROM_UNTRACED;
    } else if (entity_is_among(callee, " tn_checked_collected_ ") && count > 1) {
        escape.value = points_to_described(sweep, call, 1) ? 0 : second.holds;
        escape.memory = FROM_COLLECTED;
        escape.is_undescribed = true;
    } else if (entity_is_among(callee, " tn_gc_store ")) {
        escape.value = passed(sweep, call, 2).at;
        escape.memory = second.at;
        escape.has_barrier = true;
    } else if (entity_is_among(callee, " pthread_create thrd_create ")) {
        escape.sent = passed(sweep, call, count - 1).leads;
        escape.span = argument_at(sweep, call, count - 1)->span;
    } else if (entity_is_among(callee, " tn_checked_pin_ ") && first.at) {
        grow(sweep, known_of(sweep, argument_at(sweep, call, 0)->value.place),
             (Origin){.at = FROM_PINNED});
    }
    tell(sweep, escape);
    tell_of_callee(sweep, call, callee);
}

static void sweep_assignment(const Sweep *sweep, const Statement *statement) {
    const Place *target = place_at(sweep, statement->target);
    const Shape *shape = shape_in(sweep, target->type);
    if (!shape->has_pointers)
        return;
    Origin value = result_of(sweep, statement);
    note_value(sweep, statement->target, value);
    const Place *whole = place_at(sweep, array_around(sweep, statement->target));
    Sources old = whole->kind == PLACE_DEREF ? origin_of_place(sweep, whole->base).holds : 0;
    tell(sweep, (Escape){.value = value.at,
                         .memory = memory_of(sweep, statement->target),
                         .hits_collected_field = old & FROM_COLLECTED,
                         .is_undescribed = target->kind == PLACE_FIELD && !shape->holds_collected,
                         .span = statement->span});
}

void origins_visit(Origins *origins, const Entity *function, EscapeVisitor *visit, void *context) {
    Sweep sweep = {origins, function->module, function->body, origins->by_entity[function->number],
                   visit,   context};
    FOR_EACH_STATEMENT(statement, function->module->unit, function->body) {
        if (statement->kind == STATEMENT_CALL)
            sweep_call(&sweep, statement);
        if (statement->target.index)
            sweep_assignment(&sweep, statement);
    }
}

typedef struct {
    Origins *origins;
    Facts *facts;
} Summariser;

static bool escapes_are_alike(const Escape *a, const Escape *b) {
    return a->memory == b->memory && a->has_barrier == b->has_barrier &&
           a->hits_collected_field == b->hits_collected_field &&
           a->is_undescribed == b->is_undescribed;
}

static void remember(const Summariser *summariser, Escape escape) {
    Facts *facts = summariser->facts;
    if (!matters(&escape))
        return;
    Escape *known = facts->escapes;
    while (known < facts->escapes + facts->escape_count && !escapes_are_alike(known, &escape))
        known++;
    if (known == facts->escapes + MAX_ESCAPES)
        return;
    bool is_new = known == facts->escapes + facts->escape_count;
    summariser->origins->grew |=
        is_new || escape.value & ~known->value || escape.sent & ~known->sent;
    escape.value |= known->value;
    escape.sent |= known->sent;
    *known = escape;
    facts->escape_count += is_new;
}

/* Keeps the parts of an escape that only a caller can judge; the rest is judged where it is. */
static void summarise(const Escape *escape, void *summariser) {
    Escape part = *escape;
    part.sent = 0;
    part.memory = escape->memory & ~(Sources)FROM_ANY_FIXED;
    remember(summariser, part);
    bool is_settled = escape->value & FROM_COLLECTED || escape->hits_collected_field;
    part.memory = is_settled ? 0 : escape->memory & FROM_ANY_FIXED;
    part.value = escape->value & ~(Sources)FROM_ANY_FIXED ? escape->value : 0;
    remember(summariser, part);
    remember(summariser, (Escape){.sent = escape->sent & FROM_THREAD_BOUND ? 0 : escape->sent});
}

static bool mentions_thread_bound(Callees *callees, const Entity *function) {
    const Module *module = function->module;
    const Place *places = &module->unit->places[function->body->places.first];
    if (!module->unit->has_annotations)
        return false;
    for (uint32_t i = 0; i < function->body->places.count; i++)
        if (shape_of(callees->shapes, module, places[i].type)->is_thread_bound)
            return true;
    FOR_EACH_STATEMENT(statement, module->unit, function->body)
    if (entity_is_among(called_entity(module, statement),
                        " tn_checked_collected_ tn_gc_open tn_gc_try_open "))
        return true;
    return false;
}

static Facts *facts_new(Pool *pool, const Entity *function) {
    const Body *body = function->body;
    Facts *facts = POOL_NEW(pool, Facts, 1);
    facts->places = POOL_NEW(pool, Origin, body->places.count);
    for (uint32_t i = 0; i < body->places.count; i++) {
        const Place *place = &function->module->unit->places[body->places.first + i];
        uint32_t which = place->local.index - FIRST_PARAMETER;
        if (place->kind == PLACE_LOCAL && which < MIN(body->parameter_count, MAX_PARAMETERS))
            facts->places[i].at = facts->places[i].leads = (Sources)1
                                                           << (FIRST_PARAMETER_BIT + which);
    }
    return facts;
}

Origins *origins_find(Callees *callees) {
    const Program *program = callees->program;
    bool is_concerned = false;
    for (uint32_t e = 0; e < program->entity_count && !is_concerned; e++)
        is_concerned = is_users_function(program->entities[e]) &&
                       mentions_thread_bound(callees, program->entities[e]);
    if (!is_concerned)
        return NULL;
    Pool *pool = callees->pool;
    Origins *origins = POOL_NEW(pool, Origins, 1);
    *origins = (Origins){callees, POOL_NEW(pool, Facts *, program->entity_count),
                         POOL_NEW(pool, bool, program->entity_count),
                         POOL_NEW(pool, bool, program->member_count), true};
    for (uint32_t e = 0; e < program->entity_count; e++)
        if (is_users_function(program->entities[e]))
            origins->by_entity[e] = facts_new(pool, program->entities[e]);
    while (origins->grew) {
        origins->grew = false;
        for (uint32_t e = 0; e < program->entity_count; e++)
            if (origins->by_entity[e])
                origins_visit(origins, program->entities[e], summarise,
                              &(Summariser){origins, origins->by_entity[e]});
    }
    return origins;
}
