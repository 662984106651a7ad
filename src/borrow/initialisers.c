/* Holds each address in a static initialiser to the pointer that it is given to. */
#include "borrow/initialisers.h"

#include "borrow/lower.h"

const Entity *initial_function(const Module *module, const Initial *initial) {
    Operand value = initial->value;
    return value.kind == OPERAND_SYMBOL && unit_symbol(module->unit, value.symbol)->is_function
               ? module->entities[value.symbol.index]
               : NULL;
}

/* The IR tells which variable an address lies in, but not where. */
static bool has_part_like(const Shapes *shapes, const Shape *whole, const Shape *wanted) {
    if (shapes_agree(whole, wanted))
        return true;
    if (whole->type->kind == TYPE_ARRAY)
        return has_part_like(shapes, whole->target, wanted);
    for (uint32_t i = 0; whole->type->kind == TYPE_STRUCT && i < whole->type->members.count; i++)
        if (has_part_like(shapes, shape_of(shapes, whole->module, shape_fields(whole)[i].type),
                          wanted))
            return true;
    return false;
}

static const char *fault_of_address(const Flow *flow, const Module *module, Operand address,
                                    const Shape *pointer) {
    if (address.kind != OPERAND_SYMBOL && address.kind != OPERAND_STRING)
        return NULL;
    if (pointer->role == ROLE_OWN)
        return "static memory is given to an owner";
    if (!pointer->role || !pointer->target->has_pointers)
        return NULL;
    bool fits = address.kind == OPERAND_SYMBOL &&
                has_part_like(
                    flow->shapes,
                    shape_of(flow->shapes, module, unit_symbol(module->unit, address.symbol)->type),
                    pointer->target);
    return fits ? NULL : "an address is cast between types that hold different pointers";
}

void check_initial(Flow *flow, Callees *callees, const Module *module, const Initial *initial) {
    const Unit *unit = module->unit;
    const Symbol *global = unit_symbol(unit, initial->symbol);
    const Shape *shape =
        shape_of(flow->shapes, module,
                 initial->field.index ? unit_field(unit, initial->field)->type : global->type);
    while (shape->type->kind == TYPE_ARRAY)
        shape = shape->target;
    const char *name = unit_string(unit, global->name);
    /* TN_IMPL and TN_KEY hand each function to a pointer with the marks that it is called by. */
    if (!shape_is_pointer(shape) || (name_is_reserved(name) && !name_is_proof(name)))
        return;
    const Entity *function = initial_function(module, initial);
    if (shape_is_data_pointer(shape)) {
        const char *fault =
            flow->is_strict ? fault_of_address(flow, module, initial->value, shape) : NULL;
        if (fault)
            complain(flow, NULL,
                     &(Complaint){.kind = "unproved",
                                  .span = global->span,
                                  .message = fault,
                                  .label = "not provable under --strict",
                                  .help = "let it start as zero, and fill it in a function"});
    } else if (function) {
        /* Here libtenure's `void *` is nothing more. */
        const Signature *given =
            name_is_reserved(function->name)
                ? signature_of_type(
                      callees, shape_of(flow->shapes, function->module, function->symbol->type))
                : signature_of_entity(callees, function);
        check_function_value(flow, global->span, given, signature_of_type(callees, shape->target));
    }
}
