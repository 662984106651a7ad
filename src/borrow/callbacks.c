/* A closure's function casts its `void *` to the type that was captured, so it is safe with no
 * other context. `tn_callback` hands the two over apart, and strict code must keep them together:
 *
 *     void each(void (*visit)(void *tn_mut), void *tn_mut context) { visit(context); }
 *
 * The callee may test them, call the one with the other, and pass both on to a function that does
 * no more. A function without a body is taken to, unless its prototype lets it hand the context
 * back.
 */
#include "borrow/calls.h"

typedef enum { HALF_NONE, HALF_FUNCTION, HALF_CONTEXT } Half;

typedef struct {
    const Entity *function;
    uint8_t *halves; /* Half, by local */
} Holder;

static bool keeps_together(GHashTable *asked, Callees *callees, const Entity *function,
                           uint32_t first);

/* Which half the place is, or is reached through. */
static Half half_in(const Holder *holder, PlaceId id) {
    const Unit *unit = holder->function->module->unit;
    const Place *place = unit_place(unit, id);
    while (place->base.index)
        place = unit_place(unit, place->base);
    return id.index && place->kind == PLACE_LOCAL ? holder->halves[place->local.index] : HALF_NONE;
}

static bool is_half(const Holder *holder, Operand operand, Half half) {
    PlaceId id = place_in(operand);
    return half_in(holder, id) == half &&
           !unit_place(holder->function->module->unit, id)->base.index;
}

static bool call_keeps_together(GHashTable *asked, Callees *callees, const Holder *holder,
                                const Statement *call) {
    const Module *module = holder->function->module;
    const Argument *arguments = &module->unit->arguments[call->arguments.first];
    uint32_t count = call->arguments.count, i = 0;
    if (half_in(holder, place_in(call->a)) &&
        !(count && is_half(holder, call->a, HALF_FUNCTION) &&
          is_half(holder, arguments[i++].value, HALF_CONTEXT)))
        return false;
    for (; i < count; i++) {
        if (!half_in(holder, place_in(arguments[i].value)))
            continue;
        if (i + 1 == count || !is_half(holder, arguments[i].value, HALF_FUNCTION) ||
            !is_half(holder, arguments[i + 1].value, HALF_CONTEXT) ||
            !keeps_together(asked, callees, called_entity(module, call), i))
            return false;
        i++;
    }
    return true;
}

/* The temporaries that the front end copies them to are halves too. */
static void find_copies(const Holder *holder) {
    const Unit *unit = holder->function->module->unit;
    const Body *body = holder->function->body;
    FOR_EACH_STATEMENT(statement, unit, body) {
        const Place *target = unit_place(unit, statement->target);
        if (statement->kind != STATEMENT_COPY || target->kind != PLACE_LOCAL ||
            target->local.index <= body->parameter_count)
            continue;
        const Local *local = body_local(unit, body, target->local);
        if (!local->name.index && !local->is_compound_literal &&
            !holder->halves[target->local.index])
            holder->halves[target->local.index] = half_in(holder, place_in(statement->a));
    }
}

static bool may_hand_back(const Signature *signature, uint32_t slot) {
    for (uint32_t i = 0; slot < signature->slot_count && i < signature->bound_count; i++)
        if (signature->bounds[i].longer == signature->slots[slot].first_region)
            return true;
    return false;
}

/* `first` is the position of the function among the parameters. One that was asked of before is
 * either being looked at or has passed. */
static bool keeps_together(GHashTable *asked, Callees *callees, const Entity *function,
                           uint32_t first) {
    if (!function || !is_users_function(function))
        return function && !function->body &&
               !may_hand_back(signature_of_entity(callees, function), FIRST_PARAMETER + first + 1);
    if (first + 1 >= function->body->parameter_count)
        return false;
    const Unit *unit = function->module->unit;
    if (!g_hash_table_add(
            asked, (void *)body_local(unit, function->body, (LocalId){FIRST_PARAMETER + first})))
        return true;
    g_autofree uint8_t *halves = g_new0(uint8_t, function->body->locals.count);
    Holder holder = {function, halves};
    holder.halves[FIRST_PARAMETER + first] = HALF_FUNCTION;
    holder.halves[FIRST_PARAMETER + first + 1] = HALF_CONTEXT;
    find_copies(&holder);
    FOR_EACH_STATEMENT(statement, unit, function->body) {
        Half target = half_in(&holder, statement->target);
        bool is_kept;
        if (target)
            is_kept = statement->kind == STATEMENT_COPY && is_half(&holder, statement->a, target) &&
                      !unit_place(unit, statement->target)->base.index;
        else if (statement->kind == STATEMENT_CALL)
            is_kept = true;
        else
            is_kept =
                (statement->kind == STATEMENT_BINARY && statement->operation >= OPERATOR_EQUAL) ||
                !(half_in(&holder, place_in(statement->a)) ||
                  half_in(&holder, place_in(statement->b)));
        if (!is_kept || (statement->kind >= STATEMENT_CALL &&
                         !call_keeps_together(asked, callees, &holder, statement)))
            return false;
    }
    return true;
}

bool is_method(Value value) {
    return value.kind == VALUE_PLACE && value.path->field &&
           shape_is_named(value.path->parent->shape, "tn_vtable_");
}

/* The macro names its closure twice, so that must be one place for sure. */
static bool is_one_closure(Value context) {
    return context.kind == VALUE_PLACE && path_is_erased(context.path) &&
           !path_is_in_element(context.path) && context.path->variable->kind != VARIABLE_TEMPORARY;
}

void check_callbacks(const Call *call) {
    Lowering *lowering = call->lowering;
    for (uint32_t i = 0; i < call->count; i++) {
        if (!is_method(call->arguments[i].value))
            continue;
        if (i + 1 == call->count || !is_one_closure(call->arguments[i + 1].value)) {
            reject_unproved(lowering, "this function and context may be those of two closures",
                            "give `tn_callback` a variable or a field");
            continue;
        }
        call->arguments[i + 1].is_context = true;
        g_autoptr(GHashTable) asked = g_hash_table_new(NULL, NULL);
        if (!keeps_together(asked, lowering->callees, call->callee, i))
            reject_unproved(lowering,
                            SAY(lowering->flow,
                                "`%s` may do more with this callback and its context than call the "
                                "one with the other",
                                call->name),
                            "pass the closure itself, for `tn_invoke`");
    }
}
