/* Lowers lvalues. A place's type comes from the declarations that it goes through, never from
 * libclang's type for the expression, which shows a parameter `char a[]` as an array. */
#include "front/places.h"

#include <xxhash.h>

#include "front/constants.h"
#include "front/expressions.h"
#include "front/initialisers.h"
#include "front/symbols.h"
#include "front/types.h"

TypeId place_type(const Flow *flow, PlaceId place) {
    return place_row(flow->builder, place)->type;
}

bool is_plain_local(const Flow *flow, PlaceId place) {
    return place_row(flow->builder, place)->kind == PLACE_LOCAL;
}

Operand read_place(const Flow *flow, PlaceId place) {
    Operand operand = {.kind = OPERAND_PLACE, .type = place_type(flow, place)};
    operand.place = place;
    return operand;
}

Operand symbol_operand(Builder *builder, SymbolId symbol) {
    Operand operand = {.kind = OPERAND_SYMBOL,
                       .type = pointer_to(builder, symbol_row(builder, symbol)->type)};
    operand.symbol = symbol;
    return operand;
}

static PlaceId intern_place(Flow *flow, Place place) {
    Builder *builder = flow->builder;
    const Operand *subscript = &place.subscript;
    /* A global's type may gain annotations from a later declaration; it stays one place. */
    uint64_t shape[] = {
        place.kind | subscript->kind << 8, place.kind == PLACE_GLOBAL ? 0 : place.type.index,
        place.base.index, place.local.index,
        subscript->kind == OPERAND_PLACE ? subscript->place.index : (uint64_t)subscript->integer};
    uint64_t key = XXH3_64bits(shape, sizeof shape);
    PlaceId id = {index_map_get(&flow->place_rows, key)};
    if (!id.index) {
        list_members(builder, place.type);
        id.index = builder->places->len;
        g_array_append_val(builder->places, place);
        index_map_put(&flow->place_rows, key, id.index);
    }
    return id;
}

PlaceId local_place(Flow *flow, LocalId local) {
    return intern_place(
        flow, (Place){.kind = PLACE_LOCAL, .type = local_row(flow, local)->type, .local = local});
}

PlaceId new_temporary(Flow *flow, TypeId type) {
    Local local = {.type = unqualified(flow->builder, type)};
    if (flow->site)
        local.span = node_span(flow->builder, flow->site);
    return local_place(flow, add_local(flow, local));
}

void emit_copy(Flow *flow, PlaceId target, Operand value) {
    emit(flow, (Statement){.kind = STATEMENT_COPY, .target = target, .a = value});
}

Operand snapshot(Flow *flow, Operand value) {
    /* The place's own type keeps the annotations that a conversion would hide. */
    bool is_read = value.kind == OPERAND_PLACE;
    Operand source = is_read ? read_place(flow, value.place) : value;
    PlaceId temporary = new_temporary(flow, source.type);
    emit_copy(flow, temporary, source);
    Operand copy = read_place(flow, temporary);
    copy.type = value.type;
    return copy;
}

Operand kept_through(Flow *flow, Operand value, unsigned effects) {
    if (value.kind != OPERAND_PLACE || !(effects & (EFFECT_CALL | EFFECT_WRITE)))
        return value;
    if (is_plain_local(flow, value.place)) {
        const Local *local = local_row(flow, place_row(flow->builder, value.place)->local);
        bool is_temporary = !local->name.index && !local->is_compound_literal;
        if (is_temporary || !(effects & (EFFECT_WRITE | EFFECT_ADDRESS)))
            return value;
    }
    return snapshot(flow, value);
}

/* The place itself, or the same object reached from a temporary when its chain grows too long. */
static PlaceId shortened(Flow *flow, PlaceId place) {
    unsigned depth = 0;
    for (PlaceId at = place; at.index; at = place_row(flow->builder, at)->base)
        depth++;
    if (depth < PLACE_MAX_DEPTH - 1)
        return place;
    TypeId type = place_type(flow, place);
    PlaceId address = new_temporary(flow, pointer_to(flow->builder, type));
    emit(flow,
         (Statement){.kind = STATEMENT_ADDRESS, .target = address, .a = read_place(flow, place)});
    return intern_place(flow, (Place){.kind = PLACE_DEREF, .type = type, .base = address});
}

PlaceId field_place(Flow *flow, PlaceId record, FieldId field) {
    Builder *builder = flow->builder;
    Field row = *field_row(builder, field);
    if (unqualified(builder, place_type(flow, record)).index != row.parent.index) {
        FieldId holder = anonymous_holder(builder, row.parent);
        if (holder.index)
            record = field_place(flow, record, holder);
    }
    PlaceId base = shortened(flow, record);
    return intern_place(
        flow, (Place){.kind = PLACE_FIELD, .type = row.type, .base = base, .field = field});
}

static PlaceId index_place(Flow *flow, PlaceId base, TypeId type, Operand subscript) {
    if (subscript.kind != OPERAND_INTEGER &&
        (subscript.kind != OPERAND_PLACE || !is_plain_local(flow, subscript.place)))
        subscript = snapshot(flow, subscript);
    base = shortened(flow, base);
    return intern_place(
        flow, (Place){.kind = PLACE_INDEX, .type = type, .base = base, .subscript = subscript});
}

PlaceId element_place(Flow *flow, PlaceId array, Operand subscript) {
    return index_place(flow, array, type_row(flow->builder, place_type(flow, array))->target,
                       subscript);
}

static PlaceId pointee_place(Flow *flow, Operand pointer) {
    Builder *builder = flow->builder;
    TypeId type = type_row(builder, pointer.type)->target;
    if (pointer.kind != OPERAND_PLACE)
        pointer = snapshot(flow, pointer);
    PlaceId base = shortened(flow, pointer.place);
    /* `typeof` and `?:` hide the annotations that the declaration has. */
    type = with_tags_of(builder, type.index ? type : int_type(builder),
                        type_row(builder, place_type(flow, base))->target);
    return intern_place(flow, (Place){.kind = PLACE_DEREF, .type = type, .base = base});
}

/* What `pointer` points to, or with `is_array` set, the array that it is the decay of. */
static PlaceId pointee_or_array(Flow *flow, Node *pointer, bool *is_array) {
    Builder *builder = flow->builder;
    pointer = bare(builder, pointer);
    *is_array = false;
    if (is_unary(pointer, CXUnaryOperator_AddrOf) &&
        is_lvalue(builder, bare(builder, child(builder, pointer, 0))))
        return lower_place(flow, child(builder, pointer, 0));
    if (pointer->kind != NODE_IMPLICIT_CAST ||
        !is_lvalue(builder, bare(builder, child(builder, pointer, 0))))
        return pointee_place(flow, lower_value(flow, pointer));
    PlaceId place = lower_place(flow, child(builder, pointer, 0));
    *is_array = type_row(builder, place_type(flow, place))->kind == TYPE_ARRAY;
    return *is_array ? place : pointee_place(flow, read_place(flow, place));
}

PlaceId lower_pointee(Flow *flow, Node *pointer) {
    bool is_array;
    PlaceId place = pointee_or_array(flow, pointer, &is_array);
    return is_array ? element_place(flow, place, integer_operand(int_type(flow->builder), 0))
                    : place;
}

static bool is_pointer(Builder *builder, Node *node) {
    return type_row(builder, value_type(builder, node))->kind == TYPE_POINTER;
}

static PlaceId lower_subscript(Flow *flow, Node *node) {
    Builder *builder = flow->builder;
    bool is_swapped = is_pointer(builder, child(builder, node, 1));
    Node *base = child(builder, node, is_swapped), *index = child(builder, node, !is_swapped);
    if (!is_pointer(builder, base)) { /* a lane of a vector */
        PlaceId vector = lower_place(flow, base);
        return index_place(flow, vector, node_type(builder, node), lower_value(flow, index));
    }
    bool is_array;
    bool has_calls = (node_effects(builder, index) & EFFECT_CALL) != 0;
    Operands operands =
        open_operands(flow, EVALUATION_SUBSCRIPT,
                      has_calls || (has_effects(flow, base) && !is_constant(builder, index)));
    enter_operand(flow, operands, 0);
    PlaceId place = pointee_or_array(flow, base, &is_array);
    enter_operand(flow, operands, 1);
    Operand subscript = lower_value(flow, index);
    /* The place leads to those calls through the statement that gives its subscript. */
    if (has_calls && uncast(builder, index)->kind != CXCursor_CallExpr)
        subscript = snapshot(flow, subscript);
    close_operands(flow, operands);
    if (is_array)
        return element_place(flow, place, subscript);
    if (subscript.kind == OPERAND_INTEGER && !subscript.integer)
        return place;
    if (place_row(builder, place)->kind != PLACE_DEREF) { /* (&x)[i] */
        PlaceId address = new_temporary(flow, pointer_to(builder, place_type(flow, place)));
        emit(flow, (Statement){
                       .kind = STATEMENT_ADDRESS, .target = address, .a = read_place(flow, place)});
        place = pointee_place(flow, read_place(flow, address));
    }
    return index_place(flow, place, place_type(flow, place), subscript);
}

static PlaceId lower_member(Flow *flow, Node *node) {
    Builder *builder = flow->builder;
    Node *base = child(builder, node, 0);
    PlaceId record =
        is_pointer(builder, base) ? lower_pointee(flow, base) : lower_place(flow, base);
    CXCursor declaration = clang_getCursorReferenced(node->cursor);
    FieldId field = {0};
    if (declaration.kind == CXCursor_FieldDecl)
        field = lower_field(builder, declaration);
    if (field.index)
        return field_place(flow, record, field);
    flow_fail(flow, "it uses a member of a type that has errors");
    return new_temporary(flow, node_type(builder, node));
}

static PlaceId lower_variable(Flow *flow, Node *node) {
    Builder *builder = flow->builder;
    CXCursor declaration = clang_getCursorReferenced(node->cursor);
    LocalId local = {index_map_get(&flow->local_rows, cursor_key(declaration))};
    if (local.index)
        return local_place(flow, local);
    SymbolId symbol = lower_symbol(builder, declaration);
    return intern_place(
        flow,
        (Place){.kind = PLACE_GLOBAL, .type = symbol_row(builder, symbol)->type, .symbol = symbol});
}

static PlaceId lower_compound_literal(Flow *flow, Node *node) {
    Builder *builder = flow->builder;
    LocalId local = add_local(flow, (Local){.type = node_type(builder, node),
                                            .span = node_span(builder, node),
                                            .is_compound_literal = true});
    enter_scope(flow, local);
    PlaceId place = local_place(flow, local);
    initialise_place(flow, place, last_child(builder, node));
    return place;
}

PlaceId lower_place(Flow *flow, Node *node) {
    Builder *builder = flow->builder;
    node = bare(builder, node);
    if (is_unary(node, CXUnaryOperator_Real) || is_unary(node, CXUnaryOperator_Imag))
        return lower_place(flow, child(builder, node, 0));
    if (!is_lvalue(builder, node)) {
        Operand value = lower_value(flow, node);
        if (value.kind == OPERAND_STRING)
            return pointee_place(flow, value);
        return value.kind == OPERAND_PLACE ? value.place : snapshot(flow, value).place;
    }
    switch (node->kind) {
    case CXCursor_DeclRefExpr:
        return lower_variable(flow, node);
    case CXCursor_MemberRefExpr:
        return lower_member(flow, node);
    case CXCursor_ArraySubscriptExpr:
        return lower_subscript(flow, node);
    case CXCursor_CompoundLiteralExpr:
        return lower_compound_literal(flow, node);
    default:
        return lower_pointee(flow, child(builder, node, 0));
    }
}
