/* What a call may do that no prototype shows. An effect spreads from a function to its callers.
 *
 * The target of a call through a pointer is any function whose address is taken. Two more nodes of
 * the call graph stand for those, and for the drop functions that libtenure may run.
 */
#include "borrow/callees.h"
#include "borrow/flow.h"

typedef struct Effects {
    uint8_t *of_node; /* the entities, then the two below */
    uint32_t any_pointer, any_drop;
    bool is_thorough;
    const Shapes *shapes;
    uint32_t global_handlers; /* variables that lead to a jmp_buf */
} Effects;

enum { MAX_TARGETS = 3 };

static bool passes_a_function(const Unit *unit, const Statement *call) {
    for (uint32_t i = 0; i < call->arguments.count; i++) {
        const Type *type = unit_type(unit, unit->arguments[call->arguments.first + i].value.type);
        if (type->kind == TYPE_POINTER && unit_type(unit, type->target)->kind == TYPE_FUNCTION)
            return true;
    }
    return false;
}

/* libtenure drops nothing but what it is given, and the cycles that a new Rc makes it look for. */
static bool may_run_drop(const Effects *effects, const Module *module, const Statement *call,
                         const Entity *callee) {
    if (entity_is_among(callee, " tn_checked_share_ tn_cycles_collect "))
        return true;
    const Unit *unit = module->unit;
    for (uint32_t i = 0; name_is_reserved(callee->name) && i < call->arguments.count; i++) {
        Operand argument = unit->arguments[call->arguments.first + i].value;
        if (argument.kind != OPERAND_PLACE)
            continue;
        const Shape *shape =
            shape_of(effects->shapes, module, unit_place(unit, argument.place)->type);
        if (shape->has_drop || (shape->target && shape->target->has_drop))
            return true;
    }
    return false;
}

/* The nodes that a statement may call. */
static uint32_t find_targets(const Effects *effects, const Module *module, const Statement *call,
                             uint32_t targets[MAX_TARGETS]) {
    const Entity *callee = called_entity(module, call);
    uint32_t count = 0;
    if (callee)
        targets[count++] = callee->number;
    if (!effects->is_thorough || call->kind != STATEMENT_CALL ||
        (callee && is_users_function(callee)))
        return count;
    if (!callee || passes_a_function(module->unit, call))
        targets[count++] = effects->any_pointer;
    if (callee && may_run_drop(effects, module, call, callee))
        targets[count++] = effects->any_drop;
    return count;
}

static bool mentions_collected(const Callees *callees, const Entity *function) {
    const Place *places = &function->module->unit->places[function->body->places.first];
    for (uint32_t i = 0; i < function->body->places.count; i++)
        if (shape_of(callees->shapes, function->module, places[i].type)->is_collected)
            return true;
    return false;
}

static bool takes_a_handler(const Callees *callees, const Entity *function) {
    const Shape *type = shape_of(callees->shapes, function->module, function->symbol->type);
    for (uint32_t i = 0; i < type->type->members.count; i++)
        if (shape_of(callees->shapes, function->module, shape_fields(type)[i].type)
                ->leads_to_handler)
            return true;
    return false;
}

static unsigned own_effects(const Callees *callees, const Entity *function, bool is_thorough) {
    if (entity_is_among(function, " longjmp _longjmp siglongjmp __longjmp_chk "))
        return EFFECT_LONGJMP;
    if (entity_is_among(function, " pthread_exit thrd_exit "))
        return EFFECT_ENDS_THREAD;
    bool is_unseen = function->symbol->is_function && !function->body &&
                     !function->symbol->is_from_system && !name_is_reserved(function->name);
    bool reaches = is_unseen ||
                   (is_users_function(function) && mentions_collected(callees, function)) ||
                   entity_is_among(function, " tn_checked_collected_ tn_gc_collect tn_gc_compact "
                                             "tn_gc_close tn_drop_tn_gc_owner ");
    return (reaches ? EFFECT_REACHES_COLLECTED : 0) |
           (is_thorough && is_unseen && takes_a_handler(callees, function) ? EFFECT_LONGJMP : 0);
}

/* Could its callees know of a jmp_buf besides its own? */
static bool has_other_handler(const Entity *function, const Effects *effects) {
    const Body *body = function->body;
    const Place *places = &function->module->unit->places[body->places.first];
    bool names_a_global = false;
    for (const Place *place = places; place < places + body->places.count; place++) {
        if (!shape_of(effects->shapes, function->module, place->type)->leads_to_handler)
            continue;
        if (place->kind == PLACE_LOCAL && place->local.index <= body->parameter_count)
            return true;
        names_a_global |= place->kind == PLACE_GLOBAL;
    }
    return effects->global_handlers > names_a_global;
}

/* A function that calls setjmp is taken to catch what its callees throw, unless it throws too. */
static bool catches(const Entity *function, const Effects *effects) {
    bool calls_setjmp = false;
    FOR_EACH_STATEMENT(statement, function->module->unit, function->body) {
        const Entity *callee = called_entity(function->module, statement);
        if (callee && !callee->body && callee->symbol->is_from_system &&
            effects->of_node[callee->number] & EFFECT_LONGJMP)
            return false;
        calls_setjmp |= callee && callee->symbol->returns_twice;
    }
    return calls_setjmp && !(effects->is_thorough && has_other_handler(function, effects));
}

static void add_call(GArray *calls, uint32_t callee, uint32_t caller) {
    g_array_append_vals(calls, &(Edge){callee, caller}, 1);
}

static void note_address(const Effects *effects, const Module *module, Operand operand,
                         GArray *calls) {
    if (operand.kind == OPERAND_SYMBOL)
        add_call(calls, module->entities[operand.symbol.index]->number, effects->any_pointer);
}

static void list_calls(const Effects *effects, const Entity *caller, GArray *calls) {
    const Module *module = caller->module;
    FOR_EACH_STATEMENT(statement, module->unit, caller->body) {
        uint32_t targets[MAX_TARGETS];
        for (uint32_t i = find_targets(effects, module, statement, targets); i-- > 0;)
            add_call(calls, targets[i], caller->number);
        if (statement->kind != STATEMENT_CALL)
            note_address(effects, module, statement->a, calls);
        for (uint32_t i = 0; i < statement->arguments.count; i++)
            note_address(effects, module,
                         module->unit->arguments[statement->arguments.first + i].value, calls);
    }
}

static const Effects *find_effects(Callees *callees, bool is_thorough) {
    const Program *program = callees->program;
    uint32_t nodes = program->entity_count + 2, count = 0;
    Effects *effects = POOL_NEW(callees->pool, Effects, 1);
    *effects = (Effects){POOL_NEW(callees->pool, uint8_t, nodes),
                         nodes - 2,
                         nodes - 1,
                         is_thorough,
                         callees->shapes,
                         0};
    for (uint32_t e = 0; e < program->entity_count; e++) {
        const Entity *entity = program->entities[e];
        effects->global_handlers +=
            !entity->symbol->is_function && !name_is_reserved(entity->name) &&
            shape_of(callees->shapes, entity->module, entity->symbol->type)->leads_to_handler;
    }
    g_autofree uint8_t *caught = g_new0(uint8_t, nodes);
    /* A node waits once for each effect that it gains. */
    g_autofree uint32_t *work = g_new(uint32_t, 3 * (size_t)nodes);
    g_autoptr(GArray) calls = g_array_sized_new(false, false, sizeof(Edge), 64);
    for (uint32_t e = 0; e < program->entity_count; e++)
        if ((effects->of_node[e] = own_effects(callees, program->entities[e], is_thorough)))
            work[count++] = e;
    for (uint32_t e = 0; e < program->entity_count; e++) {
        const Entity *function = program->entities[e];
        if (callees->descriptions->of_drop[e])
            add_call(calls, e, effects->any_drop);
        if (!function->body || name_is_reserved(function->name))
            continue;
        caught[e] = catches(function, effects) ? EFFECT_LONGJMP : 0;
        list_calls(effects, function, calls);
    }
    for (const Module *module = program->modules; module < program->modules + program->module_count;
         module++)
        for (uint32_t i = 0; i < module->unit->initials_count; i++)
            note_address(effects, module, module->unit->initials[i].value, calls);
    Groups callers = group_by_key(callees->pool, calls->data, sizeof(Edge), calls->len, nodes);
    while (count) {
        uint32_t callee = work[--count];
        for (uint32_t i = callers.starts[callee]; i < callers.starts[callee + 1]; i++) {
            uint32_t caller = g_array_index(calls, Edge, callers.order[i]).to;
            unsigned gained =
                effects->of_node[callee] & ~caught[caller] & ~effects->of_node[caller];
            effects->of_node[caller] |= gained;
            if (gained)
                work[count++] = caller;
        }
    }
    return effects;
}

static const Effects *known_effects(Callees *callees, bool is_thorough) {
    if (!callees->effects[is_thorough])
        callees->effects[is_thorough] = find_effects(callees, is_thorough);
    return callees->effects[is_thorough];
}

unsigned effects_of(Callees *callees, const Entity *function) {
    const Effects *effects = known_effects(callees, true);
    return effects->of_node[function ? function->number : effects->any_pointer];
}

unsigned hidden_effects(Callees *callees, const Module *module, const Statement *call,
                        bool is_thorough) {
    const Effects *effects = known_effects(callees, is_thorough);
    uint32_t targets[MAX_TARGETS];
    unsigned all = 0;
    for (uint32_t i = find_targets(effects, module, call, targets); i-- > 0;)
        all |= effects->of_node[targets[i]];
    return all;
}
