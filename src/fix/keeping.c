/* Goes by the source of a function where there is one, and else by its name and types. */
#include "fix/keeping.h"

#include <fcntl.h>

#include "fix/callees.h"

enum { DEEPEST = 4 };

static bool is_named_like_taker(const char *name) {
    return has_name_word(name, "take adopt own owned consume");
}

bool is_named_like_keeper(const char *name) {
    return is_named_like_taker(name) ||
           has_name_word(name, "add insert append prepend put push register attach link queue "
                               "enqueue store set submit schedule");
}

/* For a function with neither source nor model. Text is mostly copied, and so are bytes that come
 * with their size. */
static bool is_declared_to_keep(const Entity *callee, uint32_t parameter) {
    const Type *target = pointee(callee->module->unit, parameter_type(callee, parameter));
    const Type *next = parameter_type(callee, parameter + 1);
    if (!target || (target->is_const && target->kind == TYPE_INTEGER))
        return false;
    if (target->kind == TYPE_VOID)
        return !next || next->kind != TYPE_INTEGER;
    /* The first is mostly the container, as in `list_add(list, item)`. */
    return parameter ? is_named_like_keeper(callee->name)
                     : is_named_like_taker(callee->name) ||
                           has_name_word(callee->name, "register submit schedule");
}

static bool is_marked(const Unit *unit, const bool *marks, Operand operand) {
    const Place *place = operand.kind == OPERAND_PLACE ? unit_place(unit, operand.place) : NULL;
    return place && place->kind == PLACE_LOCAL && marks[place->local.index];
}

static bool is_stored(const Workshop *workshop, const Entity *callee, uint32_t parameter,
                      int depth) {
    const Unit *unit = callee->module->unit;
    ParameterRole role = infer_parameter_role(workshop->inference, callee, parameter);
    if (!callee->body)
        return role == PARAMETER_KEPT ||
               (role == PARAMETER_UNKNOWN && is_declared_to_keep(callee, parameter));
    if (depth == DEEPEST || parameter >= callee->body->parameter_count)
        return false;
    g_autofree bool *is_copy = g_new0(bool, callee->body->locals.count);
    is_copy[FIRST_PARAMETER + parameter] = true;
    Rows rows = body_statements(unit, callee->body);
    for (uint32_t i = rows.first; i < rows.first + rows.count; i++) {
        const Statement *user = &unit->statements[i];
        if (user->kind == STATEMENT_COPY && is_marked(unit, is_copy, user->a)) {
            const Place *target = unit_place(unit, user->target);
            if (!place_variable(unit, user->target))
                return true;
            if (target->kind == PLACE_LOCAL)
                is_copy[target->local.index] = true;
        }
        const Entity *inner = called_entity(callee->module, user);
        for (uint32_t j = 0; inner && j < user->arguments.count; j++)
            if (is_marked(unit, is_copy, call_argument(unit, user, j)) &&
                is_stored(workshop, inner, j, depth + 1))
                return true;
    }
    return false;
}

/* A lock ends with its descriptor, and what is copied to a standard stream may be that stream. */
static bool needs_descriptor(const Unit *unit, const Statement *call, const char *name) {
    Operand second = call->arguments.count > 1 ? call_argument(unit, call, 1) : (Operand){0};
    int64_t number = second.kind == OPERAND_INTEGER ? second.integer : -1;
    if (g_str_has_prefix(name, "fcntl"))
        return number == F_SETLK || number == F_SETLKW || number == F_OFD_SETLK ||
               number == F_OFD_SETLKW;
    if (g_str_equal(name, "dup2") || g_str_equal(name, "dup3"))
        return 0 <= number && number <= 2;
    return g_str_equal(name, "flock") || g_str_has_prefix(name, "lockf");
}

bool may_keep(const Function *caller, const Statement *call, const Entity *callee,
              uint32_t argument, ParameterRole role, Range result) {
    if (!callee->body)
        return (!argument && range_has(result, 0) &&
                needs_descriptor(caller->unit, call, callee->name)) ||
               (role == PARAMETER_UNKNOWN && is_declared_to_keep(callee, argument));
    /* Where inference has seen a store, it also knows on which outcomes there is none. */
    const Type *target = pointee(callee->module->unit, parameter_type(callee, argument));
    return target &&
           only_looks(infer_parameter_role(caller->workshop->inference, callee, argument)) &&
           (is_named_like_taker(callee->name) || is_stored(caller->workshop, callee, argument, 0));
}
