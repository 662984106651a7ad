/* Stores each value of an initialiser in the part that braces.c finds for it. */
#include "front/initialisers.h"

#include "front/braces.h"
#include "front/constants.h"
#include "front/expressions.h"
#include "front/places.h"
#include "front/symbols.h"
#include "front/types.h"

/* A longer `[a ... b]` gives its value to the first element, and leaves the array unknown. */
enum { LONGEST_RANGE = 256 };

typedef struct {
    Flow *flow;
    PlaceId place;
    bool is_still_zero; /* nothing was stored since it was zeroed */
    Operands values;
} LocalTarget;

/* The place of a part. The parts that are ranges stand at the element that `turn` counts to. */
static PlaceId place_of(const LocalTarget *target, const Part *part, uint64_t turn) {
    if (!part->outer)
        return target->place;
    Flow *flow = target->flow;
    uint64_t width = part->last - part->index + 1;
    PlaceId outer = place_of(target, part->outer, turn / width);
    if (part->field.index)
        return field_place(flow, outer, part->field);
    return element_place(flow, outer,
                         integer_operand(int_type(flow->builder), part->index + turn % width));
}

static uint64_t count_turns(const Part *part) {
    uint64_t turns = 1;
    for (; part && turns <= LONGEST_RANGE; part = part->outer)
        turns *= MIN(part->last - part->index, LONGEST_RANGE) + 1;
    return turns;
}

static void forget_contents(Flow *flow, PlaceId place) {
    emit_copy(flow, place, unknown_operand(place_type(flow, place)));
}

static void store_part(const Part *part, Node *value, void *data) {
    LocalTarget *target = data;
    Flow *flow = target->flow;
    Builder *builder = flow->builder;
    if (target->is_still_zero && (!value || (is_constant(builder, value) && !value->value)))
        return;
    target->is_still_zero = false;
    enter_operand(flow, target->values, 0);
    PlaceId first = place_of(target, part, 0);
    if (!value)
        emit(flow, (Statement){.kind = STATEMENT_ZERO, .target = first});
    else if (type_row(builder, part->type)->kind == TYPE_ARRAY)
        forget_contents(flow, first); /* the characters of a string */
    else
        lower_into(flow, value, first);

    uint64_t turns = count_turns(part);
    if (turns > LONGEST_RANGE) {
        while (part->last == part->index)
            part = part->outer;
        forget_contents(flow, place_of(target, part->outer, 0));
        return;
    }
    for (uint64_t turn = 1; turn < turns; turn++)
        emit_copy(flow, place_of(target, part, turn), read_place(flow, first));
}

void initialise_place(Flow *flow, PlaceId place, Node *initialiser) {
    LocalTarget target = {flow, place, initialiser->kind == CXCursor_InitListExpr, {{0}, {0}}};
    if (target.is_still_zero)
        emit(flow, (Statement){.kind = STATEMENT_ZERO, .target = place});
    target.values = open_operands(flow, EVALUATION_LIST,
                                  target.is_still_zero && has_effects(flow, initialiser));
    visit_parts(flow->builder, place_type(flow, place), initialiser, store_part, &target);
    close_operands(flow, target.values);
}

typedef struct {
    Builder *builder;
    SymbolId symbol;
} StaticTarget;

static SymbolId literal_symbol(Builder *builder, Node *literal) {
    SymbolId symbol =
        add_unnamed_symbol(builder, node_type(builder, literal), node_span(builder, literal));
    initialise_symbol(builder, symbol, last_child(builder, literal));
    return symbol;
}

/* The function, variable or string that a constant address points into. */
static Operand static_address(Builder *builder, Node *node) {
    node = bare(builder, node);
    switch (node->kind) {
    case CXCursor_StringLiteral:
        return string_operand(builder, node);
    case CXCursor_CompoundLiteralExpr:
        return symbol_operand(builder, literal_symbol(builder, node));
    case CXCursor_DeclRefExpr: {
        CXCursor declaration = clang_getCursorReferenced(node->cursor);
        if (declaration.kind != CXCursor_FunctionDecl && declaration.kind != CXCursor_VarDecl)
            break;
        return symbol_operand(builder, lower_symbol(builder, declaration));
    }
    case NODE_IMPLICIT_CAST: {
        Node *operand = bare(builder, child(builder, node, 0));
        if (is_lvalue(builder, operand) &&
            type_row(builder, node_type(builder, operand))->kind != TYPE_ARRAY)
            break; /* the value of a `const` variable, not its address */
        return static_address(builder, operand);
    }
    case CXCursor_CStyleCastExpr:
        return static_address(builder, last_child(builder, node));
    case CXCursor_ConditionalOperator: {
        bool holds = required_constant(builder, child(builder, node, 0));
        return static_address(builder, child(builder, node, holds ? 1 : 2));
    }
    case CXCursor_BinaryOperator:
    case CXCursor_ArraySubscriptExpr:
        return static_address(builder,
                              child(builder, node, is_constant(builder, child(builder, node, 0))));
    case CXCursor_UnaryOperator:
    case CXCursor_MemberRefExpr:
        return static_address(builder, child(builder, node, 0));
    default:
        break;
    }
    return unknown_operand(value_type(builder, node));
}

static void add_initials(const StaticTarget *target, const Part *part, Initial initial) {
    Builder *builder = target->builder;
    if (!part->outer) {
        g_array_append_val(builder->initials, initial);
    } else if (part->field.index) {
        if (!initial.field.index)
            initial.field = part->field;
        initial.offset += field_row(builder, part->field)->bit_offset / 8;
        add_initials(target, part->outer, initial);
    } else {
        uint64_t size = type_row(builder, part->type)->size, start = initial.offset;
        for (uint64_t i = part->index; i <= part->last && i - part->index < LONGEST_RANGE; i++) {
            initial.offset = start + i * size;
            add_initials(target, part->outer, initial);
        }
    }
}

static bool can_hold_address(Builder *builder, TypeId id) {
    list_members(builder, id);
    Type type = *type_row(builder, id);
    if (type.kind == TYPE_ARRAY)
        return can_hold_address(builder, type.target);
    for (uint32_t i = 0; i < type.members.count; i++)
        if (can_hold_address(builder, field_row(builder, (FieldId){type.members.first + i})->type))
            return true;
    return type.kind == TYPE_POINTER ||
           (type.kind == TYPE_INTEGER && type.size == builder->pointer_size);
}

typedef struct {
    StaticTarget target;
    const Part *around;
} NestedTarget;

static void record_part(const Part *part, Node *value, void *data);

/* `.member = (struct s){...}` is read as if the braces stood alone. */
static void record_nested(const Part *part, Node *value, void *data) {
    NestedTarget *nested = data;
    g_autoptr(GArray) chain = g_array_new(false, false, sizeof(Part));
    for (; part->outer; part = part->outer)
        g_array_append_vals(chain, part, 1);
    for (uint32_t i = 0; i < chain->len; i++)
        ROW(chain, Part, i)->outer = i + 1 < chain->len ? ROW(chain, Part, i + 1) : nested->around;
    record_part(chain->len ? ROW(chain, Part, 0) : nested->around, value, &nested->target);
}

static void record_part(const Part *part, Node *value, void *data) {
    if (!value) /* an address too many does no harm */
        return;
    StaticTarget *target = data;
    Builder *builder = target->builder;
    Type type = *type_row(builder, part->type);
    if (type_is_record(&type) && uncast(builder, value)->kind == CXCursor_CompoundLiteralExpr) {
        NestedTarget nested = {*target, part};
        visit_parts(builder, part->type, last_child(builder, uncast(builder, value)), record_nested,
                    &nested);
    }
    if (type.kind != TYPE_POINTER && type.kind != TYPE_INTEGER && type.kind != TYPE_BOOL)
        return;
    bool is_whole = !part->outer;
    if (!is_whole && type.size != builder->pointer_size)
        return;

    Initial initial = {.symbol = target->symbol};
    int64_t number = 0;
    if (is_constant(builder, value))
        initial.value = integer_operand(part->type, wrapped_to(&type, value->value));
    else if (type.kind != TYPE_POINTER && clang_folds(value, &number))
        initial.value = integer_operand(part->type, wrapped_to(&type, number));
    else
        initial.value = static_address(builder, value);
    /* Tables of texts are many and long, and nobody releases their rows. */
    bool is_text_field = initial.value.kind == OPERAND_STRING && !is_whole && part->field.index &&
                         !part->outer->outer;
    bool is_marked_text = initial.value.kind == OPERAND_STRING && type.tags.index;
    if (is_whole || is_text_field || is_marked_text || initial.value.kind == OPERAND_SYMBOL)
        add_initials(target, part, initial);
}

void initialise_symbol(Builder *builder, SymbolId symbol, Node *initialiser) {
    TypeId type = symbol_row(builder, symbol)->type;
    const Type *row = type_row(builder, type);
    bool is_aggregate = row->kind == TYPE_ARRAY || type_is_record(row);
    if (is_aggregate && !can_hold_address(builder, type))
        return;
    StaticTarget target = {builder, symbol};
    visit_parts(builder, type, initialiser, record_part, &target);
}
