/* Goes by what inference is sure of, and then by the name. */
#include "fix/releasing.h"

#include "ownership/naming.h"

PlaceId argument_place(const Function *function, const Statement *call, uint32_t index) {
    Operand argument = call_argument(function->unit, call, index);
    PlaceId lent = function_address(function, argument);
    return lent.index || argument.kind != OPERAND_PLACE ? lent : argument.place;
}

bool has_release_word(const char *name) {
    return g_regex_match_simple(
        "(?i:free|close|unref|decr?ref(?:count)?|destroy|delete|release|"
        "dispose|discard|dealloc|deinit|fini|clean(?:up)?|(?<![a-z])put)(?![a-z])",
        name, G_REGEX_RAW, 0);
}

/* The only argument, or the only pointer among numbers, as in `free_all(count, items)`; or -1. */
static int only_object(const Function *function, const Statement *call) {
    int found = -1, count = 0;
    for (uint32_t i = 0; i < call->arguments.count; i++) {
        Operand argument = call_argument(function->unit, call, i);
        if (call->arguments.count == 1 ||
            (argument.kind != OPERAND_INTEGER &&
             unit_type(function->unit, argument.type)->kind == TYPE_POINTER)) {
            found = (int)i;
            count++;
        }
    }
    return count == 1 ? found : -1;
}

static bool is_parameter(const Unit *unit, PlaceId id, uint32_t index) {
    const Place *place = unit_place(unit, id);
    return place->kind == PLACE_LOCAL && place->local.index == FIRST_PARAMETER + index;
}

/* Inference may see no release behind a counter. `node_free` is taken at its word if it passes the
 * object on to one such as `object_unref`; else it may only empty it. */
static bool passes_on_to_drop(const Entity *callee) {
    const Unit *unit = callee->module->unit;
    Rows rows = body_statements(unit, callee->body);
    for (uint32_t i = rows.first; i < rows.first + rows.count; i++) {
        const Statement *call = &unit->statements[i];
        const Entity *inner = called_entity(callee->module, call);
        Operand first =
            inner && call->arguments.count == 1 ? call_argument(unit, call, 0) : (Operand){0};
        if (first.kind == OPERAND_PLACE && is_parameter(unit, first.place, 0) &&
            has_name_word(inner->name, "free unref decref release"))
            return function_result_type(callee)->kind == TYPE_VOID;
    }
    return false;
}

int released_argument(const Function *function, const Statement *call) {
    const Entity *callee = function_callee(function, call);
    /* A function that consumes its argument for another purpose is no releaser. */
    if (callee && callee->body && !is_named_like_destructor(callee->name) &&
        !has_release_word(callee->name))
        return -1;
    /* Nor is a call that hands something back for it, as `text = string_free(s, false)` does. */
    if (call->target.index && !call->span.in_macro &&
        call_result_type(function, call)->kind >= TYPE_POINTER)
        return -1;
    for (uint32_t i = 0; i < call->arguments.count; i++)
        if (call_role(function, call, i, RANGE_ANY) == PARAMETER_RELEASED)
            return (int)i;
    int index = only_object(function, call);
    if (index < 0 || !has_release_word(call_name(function, call)))
        return -1;
    /* It drops a reference, or empties a place. */
    ParameterRole role = call_role(function, call, index, RANGE_ANY);
    bool is_lent = function_address(function, call_argument(function->unit, call, index)).index;
    bool drops =
        callee && (!callee->body || (call->arguments.count == 1 && passes_on_to_drop(callee)));
    return is_lent || drops || role == PARAMETER_UNKNOWN ? index : -1;
}

bool subject_is_released_by(const Subject *subject, const Item *item) {
    int index = item_is_call(item) ? released_argument(subject->function, item->statement) : -1;
    return index >= 0 && subject_tie(subject, argument_place(subject->function, item->statement,
                                                             index)) == TIE_SELF;
}

bool is_guarded_release(const Function *function, const Syntax *statement) {
    const Syntax *then = statement->kind == SYNTAX_IF ? statement->child : NULL;
    const Statement *call = then ? function_first(function, then, STATEMENT_CALL) : NULL;
    /* A macro may first empty what it releases. */
    EACH_ITEM(item, function)
        if (call && item_is_call(item) && item->at == span_position(call->span) &&
            released_argument(function, item->statement) >= 0)
            return true;
    return false;
}

/* Is the parameter only tested, and passed on as a `void *`? */
static bool stays_untyped(const Entity *callee, uint32_t index) {
    const Unit *unit = callee->module->unit;
    Rows rows = body_statements(unit, callee->body), places = callee->body->places;
    for (uint32_t i = places.first; i < places.first + places.count; i++)
        if (unit->places[i].kind == PLACE_DEREF && is_parameter(unit, unit->places[i].base, index))
            return false;
    for (uint32_t i = rows.first; i < rows.first + rows.count; i++) {
        const Statement *user = &unit->statements[i];
        if (user->a.kind == OPERAND_PLACE && is_parameter(unit, user->a.place, index))
            return false;
        for (uint32_t j = 0; j < user->arguments.count; j++) {
            Operand argument = call_argument(unit, user, j);
            const Type *target = pointee(unit, unit_type(unit, argument.type));
            if (argument.kind == OPERAND_PLACE && is_parameter(unit, argument.place, index) &&
                !(target && target->kind == TYPE_VOID))
                return false;
        }
    }
    return true;
}

bool is_shallow(const Entity *callee, uint32_t index) {
    const Unit *unit = callee->module->unit;
    const Type *type = parameter_type(callee, index), *target = pointee(unit, type);
    if (!type || type_is_record(type) || (target && target->kind >= TYPE_POINTER))
        return false;
    if (callee->body && stays_untyped(callee, index))
        return true;
    Rows places = callee->body ? callee->body->places : (Rows){0};
    for (uint32_t i = places.first; i < places.first + places.count; i++)
        if (unit->places[i].kind == PLACE_FIELD &&
            unit_place(unit, unit->places[i].base)->kind == PLACE_DEREF)
            return false;
    return true;
}

bool is_shallow_release(const Function *function, const Statement *call, uint32_t index) {
    const Entity *callee = function_callee(function, call);
    const Type *target = pointee(
        function->unit, unit_type(function->unit, call_argument(function->unit, call, index).type));
    return callee ? is_shallow(callee, index) : target && target->kind == TYPE_VOID;
}
