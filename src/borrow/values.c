/* Turns the IR's places and operands into paths and values. */
#include "borrow/lower.h"

static Regions fresh_regions(Lowering *lowering, const Shape *shape) {
    return (Regions){flow_new_regions(lowering->flow, shape->regions), 1};
}

void follow_if_alias(Lowering *lowering, Variable *variable) {
    Path *root = variable->root;
    if (lowering->flow->is_strict || root->shape->role || !shape_is_data_pointer(root->shape))
        return;
    Shape *shape = pool_copy(lowering->flow->pool, root->shape, sizeof *shape);
    shape->regions = 1;
    root->shape = shape;
    root->regions = fresh_regions(lowering, shape);
    variable->is_alias = true;
}

Variable *local_variable(Lowering *lowering, LocalId id, const Shape *shape) {
    LocalFacts *facts = &lowering->locals[id.index];
    if (facts->variable)
        return facts->variable;
    const Local *local = body_local(lowering_unit(lowering), lowering->body, id);
    const char *name = unit_string(lowering_unit(lowering), local->name);
    bool is_hidden = facts->is_temporary && !facts->is_inferred;
    if (!shape)
        shape = type_shape(lowering, local->type);
    facts->variable = variable_new(lowering->flow, is_hidden ? VARIABLE_TEMPORARY : VARIABLE_LOCAL,
                                   *name && !is_hidden ? name : NULL,
                                   local->span.line ? local->span : lowering->span, shape,
                                   fresh_regions(lowering, shape));
    facts->variable->root->is_status = facts->is_status;
    facts->variable->is_addressed = facts->is_addressed && !is_hidden;
    facts->variable->is_rvalue = is_hidden && !*name && type_is_record(shape->type);
    if (local->cleanup.index)
        facts->variable->cleanup = lowering->module->entities[local->cleanup.index]->name;
    /* What a borrow's target holds must last as long as the borrow. */
    for (uint32_t r = 1, first = facts->variable->root->regions.first;
         r < shape->regions && !is_hidden; r++)
        require_outlives(lowering, first + r, first + r - 1);
    if (!facts->is_addressed)
        follow_if_alias(lowering, facts->variable);
    return facts->variable;
}

static Variable *new_temporary(Lowering *lowering, const char *name, const Shape *shape) {
    return variable_new(lowering->flow, VARIABLE_TEMPORARY, name, lowering->span, shape,
                        fresh_regions(lowering, shape));
}

static Path *global_path(Lowering *lowering, SymbolId id) {
    Variable *variable = g_hash_table_lookup(lowering->globals, GUINT_TO_POINTER(id.index));
    if (!variable) {
        const Symbol *symbol = unit_symbol(lowering_unit(lowering), id);
        variable = variable_new(lowering->flow, VARIABLE_GLOBAL,
                                unit_string(lowering_unit(lowering), symbol->name), symbol->span,
                                type_shape(lowering, symbol->type), (Regions){STATIC_REGION, 0});
        variable->is_trusted = symbol->is_from_system;
        variable->is_thread_local = symbol->is_thread_local;
        g_hash_table_insert(lowering->globals, GUINT_TO_POINTER(id.index), variable);
    }
    return variable->root;
}

static Value place_value(Lowering *lowering, PlaceId place) {
    const LocalFacts *local = local_at(lowering, place);
    Value value = {.kind = VALUE_PLACE, .place = place};
    if (stands_for_value(local)) {
        check_order(lowering, local);
        value = local->value;
    } else {
        value.path = resolve_place(lowering, place);
    }
    /* In `if (!(p = make()))`, the temporary is tested after it was moved. */
    Path *heir =
        value.kind == VALUE_PLACE ? g_hash_table_lookup(lowering->heirs, value.path) : NULL;
    return heir ? (Value){.kind = VALUE_PLACE, .path = heir} : value;
}

/* Stands for memory that no variable leads to. */
static Path *unknown_memory(Lowering *lowering, const Shape *shape, bool is_trusted) {
    static const Type pointer_type = {.kind = TYPE_POINTER};
    Shape *pointer = POOL_NEW(lowering->flow->pool, Shape, 1);
    *pointer = (Shape){.module = shape->module, .type = &pointer_type, .target = shape};
    Variable *variable = new_temporary(lowering, NULL, pointer);
    variable->is_trusted = is_trusted;
    return path_deref(lowering->flow, variable->root);
}

Path *value_target(Lowering *lowering, Value pointer, const Shape *shape) {
    if (pointer.kind == VALUE_ADDRESS)
        return pointer.path;
    if (pointer.kind == VALUE_PLACE && shape_is_pointer(pointer.path->shape))
        return path_deref(lowering->flow, pointer.path);
    read_value(lowering, pointer);
    return unknown_memory(lowering, shape,
                          pointer.kind == VALUE_LITERAL || pointer.kind == VALUE_STATIC);
}

Path *resolve_place(Lowering *lowering, PlaceId id) {
    Flow *flow = lowering->flow;
    const Unit *unit = lowering_unit(lowering);
    const Place *place = unit_place(unit, id);
    const Shape *shape = type_shape(lowering, place->type);
    switch (place->kind) {
    case PLACE_LOCAL: {
        if (!stands_for_value(&lowering->locals[place->local.index]))
            return local_variable(lowering, place->local, NULL)->root;
        Value value = place_value(lowering, id);
        return value.kind == VALUE_PLACE ? value.path
                                         : unknown_memory(lowering, shape, !shape->has_pointers);
    }
    case PLACE_GLOBAL:
        return global_path(lowering, place->symbol);
    case PLACE_DEREF: {
        Path *target = value_target(lowering, place_value(lowering, place->base), shape);
        /* `__typeof__` may have hidden the annotation of a pointer that is known to have one. */
        bool lost_its_tags = !shape->role && shape->type->kind == target->shape->type->kind &&
                             !type_is_record(shape->type);
        return lost_its_tags ? target : path_cast(flow, target, shape);
    }
    case PLACE_FIELD:
        return path_field(flow, resolve_place(lowering, place->base), lowering->module,
                          unit_field(unit, place->field));
    default: {
        Path *base = resolve_place(lowering, place->base);
        read_value(lowering, resolve_operand(lowering, place->subscript));
        const Type *base_type = base->shape->type;
        bool is_array = base_type->kind == TYPE_ARRAY &&
                        (shape->type->kind != TYPE_ARRAY || base_type->size != shape->type->size);
        Path *element = is_array ? path_element(flow, base) : path_neighbour(flow, base);
        check_subscript_order(lowering, place->subscript, element);
        return element;
    }
    }
}

Value resolve_operand(Lowering *lowering, Operand operand) {
    switch (operand.kind) {
    case OPERAND_INTEGER:
        return (Value){.kind = VALUE_CONSTANT, .constant = operand.integer};
    case OPERAND_PLACE:
        return place_value(lowering, operand.place);
    case OPERAND_STRING:
        return (Value){.kind = VALUE_LITERAL};
    case OPERAND_SYMBOL:
        return (Value){.kind = VALUE_FUNCTION,
                       .function = lowering->module->entities[operand.symbol.index]};
    default:
        return (Value){.kind = VALUE_PLAIN};
    }
}

void read_value(Lowering *lowering, Value value) {
    if (value.kind == VALUE_PLACE) {
        bool is_whole = type_is_record(value.path->shape->type);
        touch(lowering, is_whole ? EVENT_READ : EVENT_PEEK, value.path);
    } else if (value.kind == VALUE_ADDRESS) {
        /* Only the pointers on the way are looked at. */
        Path *step = value.path;
        while (step->parent && step->step != STEP_DEREF)
            step = step->parent;
        if (step->parent)
            touch(lowering, EVENT_PEEK, step->parent);
    }
}
