/* What a trace needs to know of the functions that are called. */
#include "fix/keeping.h"
#include "fix/trace.h"

/* The functions that a call may run; none when they are not all known. */
static TargetSet targets_of(const Function *caller, const Statement *call) {
    const Module *module = caller->entity->module;
    if (called_entity(module, call))
        return (TargetSet){&module->entities[call->a.symbol.index], 1, false};
    const Routine *choice = calls_callee(caller->workshop->graph, module, call);
    if (choice && choice->function)
        return (TargetSet){&choice->function, 1, false};
    return choice ? choice->targets : (TargetSet){0};
}

const void *module_call_identity(const Module *module, const Statement *call) {
    if (call->a.kind != OPERAND_PLACE)
        return called_entity(module, call);
    const Place *place = unit_place(module->unit, call->a.place);
    return place->kind == PLACE_GLOBAL ? (const void *)module->entities[place->symbol.index]
                                       : place_member(module, call->a.place);
}

static bool starts_word(const char *name, const char *at) {
    return at == name || !g_ascii_isalpha(at[-1]) ||
           (g_ascii_islower(at[-1]) && g_ascii_isupper(*at));
}

bool has_name_word(const char *name, const char *words) {
    for (size_t length; (length = strcspn(words, " ")); words += length + (words[length] == ' '))
        for (const char *at = name; *at; at++)
            if (starts_word(name, at) && !g_ascii_strncasecmp(at, words, length) &&
                (!g_ascii_isalpha(at[length]) || starts_word(name, at + length)))
                return true;
    return false;
}

bool is_zeroing(const char *allocator) {
    g_autofree char *name = g_ascii_strdown(allocator, -1);
    return strstr(name, "calloc") || strstr(name, "zalloc") || strstr(name, "alloc0") ||
           strstr(name, "zero");
}

const char *call_name(const Function *caller, const Statement *call) {
    const void *identity = call_identity(caller, call);
    bool is_field = call->a.kind == OPERAND_PLACE &&
                    unit_place(caller->unit, call->a.place)->kind != PLACE_GLOBAL;
    return !identity  ? ""
           : is_field ? ((const Member *)identity)->name
                      : ((const Entity *)identity)->name;
}

const Type *call_result_type(const Function *caller, const Statement *call) {
    const Type *type = unit_type(caller->unit, call->a.type);
    if (type->kind == TYPE_POINTER)
        type = unit_type(caller->unit, type->target);
    return unit_type(caller->unit, type->target);
}

bool call_is_untyped(const Function *caller, const Statement *call) {
    const Type *type = call_result_type(caller, call);
    return type->kind == TYPE_POINTER && unit_type(caller->unit, type->target)->kind == TYPE_VOID;
}

ResultContract call_result(const Function *caller, const Statement *call) {
    TargetSet targets = targets_of(caller, call);
    ResultContract all = {RESULT_UNKNOWN, 0};
    for (uint32_t i = 0; i < targets.count; i++) {
        ResultContract one = infer_result(caller->workshop->inference, targets.functions[i]);
        if (i && one.role != all.role)
            return (ResultContract){RESULT_UNKNOWN, 0};
        all = (ResultContract){one.role, all.lenders | one.lenders};
    }
    return all;
}

/* No summary covers the extra arguments of `printf` and its like. */
static bool is_printed(const Entity *callee, const Statement *call, const Unit *unit,
                       uint32_t argument) {
    const Type *type = unit_type(callee->module->unit, callee->symbol->type);
    if (!type->is_variadic || argument < type->members.count)
        return false;
    for (uint32_t i = 0; i < argument; i++) {
        Operand format = call_argument(unit, call, i);
        if (format.kind == OPERAND_STRING && strchr(unit_string(unit, format.string), '%'))
            return true;
    }
    return false;
}

bool takes_constant(const Entity *callee, uint32_t parameter) {
    const Type *target = pointee(callee->module->unit, parameter_type(callee, parameter));
    return target && target->is_const;
}

/* A function that ignores a parameter may stand in for one that another configuration has. */
static bool is_stub(const Function *caller, const Entity *callee, uint32_t parameter) {
    const Function *function = function_of(caller->workshop, callee);
    if (!function || !function->syntax.body || parameter >= function->body->parameter_count)
        return false;
    const Local *local =
        body_local(function->unit, function->body, (LocalId){FIRST_PARAMETER + parameter});
    const char *name = unit_string(function->unit, local->name);
    const GPtrArray *all = function->syntax.all;
    for (guint i = 1; i < all->len; i++) {
        const Syntax *statement = all->pdata[i];
        if (tokens_mention(statement->first, statement->last, name) &&
            function_has_items(function, statement))
            return false;
    }
    return true;
}

ParameterRole call_role(const Function *caller, const Statement *call, uint32_t argument,
                        Range result) {
    TargetSet targets = targets_of(caller, call);
    ParameterRole worst = PARAMETER_UNKNOWN;
    for (uint32_t i = 0; i < targets.count; i++) {
        const Entity *callee = targets.functions[i];
        /* An error that is passed as a pointer is no object. */
        if (strstr(callee->name, "IS_ERR"))
            return range_is(result, 0) ? PARAMETER_READ : PARAMETER_KEPT;
        ParameterRole role =
            infer_parameter_role_when(caller->workshop->inference, callee, argument, result);
        if (may_keep(caller, call, callee, argument, role, result))
            role = PARAMETER_KEPT;
        if (is_printed(callee, call, caller->unit, argument) ||
            (role == PARAMETER_UNKNOWN && !callee->body && takes_constant(callee, argument)))
            role = PARAMETER_READ;
        if (role == PARAMETER_UNKNOWN ||
            (targets.count == 1 && is_stub(caller, callee, argument)) ||
            (i && role != worst && MAX(role, worst) >= PARAMETER_RELEASED))
            return PARAMETER_UNKNOWN;
        worst = MAX(worst, role);
    }
    return worst;
}

static bool is_borrowed(const Function *function, const Statement *source, PlaceId output) {
    if (source->kind == STATEMENT_CALL)
        return call_result(function, source).role >= RESULT_BORROWED &&
               !call_is_untyped(function, source);
    if (source->kind != STATEMENT_COPY)
        return source->kind == STATEMENT_OFFSET || source->kind == STATEMENT_ADDRESS;
    if (source->a.kind != OPERAND_PLACE)
        return source->a.kind == OPERAND_STRING;
    const Place *variable = place_variable(function->unit, source->a.place);
    return variable ? variable->local.index <= function->body->parameter_count
                    : source->a.place.index != output.index;
}

bool may_lend_output(const Function *caller, const Statement *call, uint32_t argument) {
    const Function *callee = function_of(caller->workshop, function_callee(caller, call));
    for (uint32_t i = 0; callee && i < callee->item_count; i++) {
        const Statement *store = callee->items[i].statement;
        if (!function_hands_over(callee, store, (int)argument) ||
            unit_type(callee->unit, unit_place(callee->unit, store->target)->type)->kind !=
                TYPE_POINTER)
            continue;
        if (is_borrowed(callee, function_source(callee, &callee->items[i]), store->target))
            return true;
    }
    return false;
}

static bool is_literal_result(const Function *caller, const Statement *call, int depth) {
    const Function *callee = function_of(caller->workshop, function_callee(caller, call));
    if (!callee || !depth)
        return false;
    g_autofree bool *is_returned = g_new0(bool, callee->body->locals.count);
    is_returned[RESULT_LOCAL] = true;
    for (const Item *item = callee->items + callee->item_count; --item > callee->items;) {
        const Statement *store = item->statement;
        const Place *target =
            store && store->target.index ? unit_place(callee->unit, store->target) : NULL;
        if (!target || target->kind != PLACE_LOCAL || !is_returned[target->local.index])
            continue;
        if (store->kind == STATEMENT_CALL ? is_literal_result(callee, store, depth - 1)
                                          : store->a.kind == OPERAND_STRING)
            return true;
        const Place *source = store->kind == STATEMENT_COPY && store->a.kind == OPERAND_PLACE
                                  ? unit_place(callee->unit, store->a.place)
                                  : NULL;
        if (source && source->kind == PLACE_LOCAL)
            is_returned[source->local.index] = true;
    }
    return false;
}

bool may_return_literal(const Function *caller, const Statement *call) {
    enum { DEEPEST = 4 };
    return is_literal_result(caller, call, DEEPEST);
}

bool accepts_null(const Function *caller, const Statement *call, uint32_t argument) {
    TargetSet targets = targets_of(caller, call);
    for (uint32_t i = 0; i < targets.count; i++)
        if (!function_accepts_null(caller->workshop, targets.functions[i], argument))
            return false;
    return targets.count && !targets.is_open;
}

bool function_accepts_null(Workshop *workshop, const Entity *entity, uint32_t parameter) {
    enum { DEEPEST = 16 };
    const Function *function = function_of(workshop, entity);
    if (!function)
        return g_str_equal(entity->name, "free") || g_str_equal(entity->name, "g_free");
    if (parameter >= function->body->parameter_count || workshop->null_depth == DEEPEST)
        return false;
    const Local *local =
        body_local(function->unit, function->body, (LocalId){FIRST_PARAMETER + parameter});
    void *known;
    if (g_hash_table_lookup_extended(workshop->nulls, local, NULL, &known))
        return known;
    g_hash_table_insert(workshop->nulls, (Local *)local, NULL); /* for a call of itself */
    Subject subject;
    if (!subject_find(&subject, function, unit_string(function->unit, local->name), 0))
        return false;
    subject.at_entry = HOLD_CLEARED;
    workshop->null_depth++;
    bool accepts = trial_is_safe(&subject, NULL);
    workshop->null_depth--;
    g_hash_table_insert(workshop->nulls, (Local *)local, GINT_TO_POINTER(accepts));
    return accepts;
}
