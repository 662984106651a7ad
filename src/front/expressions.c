/* Operators, casts and assignments. Calls and conditions have files of their own. */
#include "front/expressions.h"

#include <string.h>

#include "front/calls.h"
#include "front/conditions.h"
#include "front/constants.h"
#include "front/places.h"
#include "front/statements.h"
#include "front/symbols.h"
#include "front/types.h"

enum { STRING_BYTES_KEPT = 64 };

static const Wish ANYWHERE = {0};

Operand lower_value(Flow *flow, Node *node) {
    return evaluate(flow, node, ANYWHERE);
}

void lower_effects(Flow *flow, Node *node) {
    evaluate(flow, node, (Wish){.is_discarded = true});
}

void lower_into(Flow *flow, Node *node, PlaceId target) {
    uint32_t before = flow->statements->len;
    Operand value = evaluate(flow, node, (Wish){.place = target});
    /* `x = x` is a write too. */
    if (value.kind != OPERAND_PLACE || value.place.index != target.index ||
        flow->statements->len == before)
        emit_copy(flow, target, value);
}

Operand produce(Flow *flow, Statement statement, TypeId type, Wish wish) {
    statement.target = wish.place.index ? wish.place : new_temporary(flow, type);
    emit(flow, statement);
    return read_place(flow, statement.target);
}

static TypeKind kind_of(const Flow *flow, TypeId type) {
    return type_row(flow->builder, type)->kind;
}

static Operand binary(Flow *flow, Operator operation, Operand a, Operand b, TypeId type,
                      Wish wish) {
    if (wish.is_discarded)
        return unknown_operand(type);
    Statement statement = {.kind = STATEMENT_BINARY, .operation = operation, .a = a, .b = b};
    if (kind_of(flow, type) == TYPE_POINTER) {
        statement.kind = STATEMENT_OFFSET;
        if (kind_of(flow, a.type) != TYPE_POINTER) {
            statement.a = b;
            statement.b = a;
        }
    }
    return produce(flow, statement, type, wish);
}

static Operand address_of(Flow *flow, PlaceId place, TypeId type, Wish wish) {
    if (wish.is_discarded)
        return unknown_operand(type);
    return produce(flow, (Statement){.kind = STATEMENT_ADDRESS, .a = read_place(flow, place)}, type,
                   wish);
}

static Operand load(Flow *flow, Node *node, Wish wish) {
    PlaceId place = lower_place(flow, node);
    TypeId type = place_type(flow, place);
    if (kind_of(flow, type) == TYPE_ARRAY)
        return address_of(flow, place, decayed(flow->builder, type), wish);
    return read_place(flow, place);
}

Operand string_operand(Builder *builder, Node *literal) {
    CXString spelling = clang_getCursorSpelling(literal->cursor);
    const char *quoted = strchr(clang_getCString(spelling), '"');
    char text[STRING_BYTES_KEPT];
    size_t length = 0;
    /* clang spells the bytes back with letter escapes, or three octal digits. */
    for (const char *at = quoted ? quoted + 1 : ""; *at && *at != '"' && length < sizeof text;
         at++) {
        static const char letters[] = "abfnrtv", meanings[] = "\a\b\f\n\r\t\v";
        char c = *at;
        if (c == '\\' && at[1]) {
            c = *++at;
            if (g_ascii_isdigit(c) && at[1] && at[2]) {
                c = (char)((c - '0') << 6 | (at[1] & 7) << 3 | (at[2] & 7));
                at += 2;
            } else if (strchr(letters, c)) {
                c = meanings[strchr(letters, c) - letters];
            }
        }
        if (!c)
            break;
        text[length++] = c;
    }
    clang_disposeString(spelling);
    Operand operand = {.kind = OPERAND_STRING, .type = value_type(builder, literal)};
    operand.string = intern_bytes(builder, text, length);
    return operand;
}

bool conversion_is_exact(const Builder *builder, TypeId from, TypeId to) {
    const Type *source = type_row(builder, from), *target = type_row(builder, to);
    if (target->kind != TYPE_INTEGER)
        return source->kind == target->kind;
    if (source->kind != TYPE_INTEGER)
        return source->kind == TYPE_BOOL;
    if (source->is_signed == target->is_signed || target->size >= 8)
        return target->size >= source->size;
    return target->is_signed && target->size > source->size;
}

/* GNU's `(union u)value` sets the member of the value's type. */
static Operand cast_to_union(Flow *flow, Operand value, TypeId type) {
    Builder *builder = flow->builder;
    PlaceId result = new_temporary(flow, type);
    Rows members = type_row(builder, type)->members;
    FieldId chosen = {members.first};
    for (uint32_t i = members.count; i-- > 0;)
        if (field_row(builder, (FieldId){members.first + i})->type.index == value.type.index)
            chosen.index = members.first + i;
    if (members.count)
        emit_copy(flow, field_place(flow, result, chosen), value);
    return read_place(flow, result);
}

static Operand convert(Flow *flow, Operand value, TypeId type, Wish wish) {
    Builder *builder = flow->builder;
    TypeKind kind = kind_of(flow, type);
    if (conversion_is_exact(builder, value.type, type) || value.kind == OPERAND_UNKNOWN) {
        value.type = type;
        return value;
    }
    if (kind == TYPE_UNION)
        return cast_to_union(flow, value, type);
    if (value.kind == OPERAND_INTEGER)
        return kind == TYPE_FLOAT
                   ? unknown_operand(type)
                   : integer_operand(type, wrapped_to(type_row(builder, type), value.integer));
    if (kind == TYPE_BOOL)
        return binary(flow, OPERATOR_NOT_EQUAL, value, integer_operand(value.type, 0), type, wish);
    return produce(flow, (Statement){.kind = STATEMENT_CONVERT, .a = value}, type, wish);
}

/* Most operators give the same bits in the target's type as in the type that C computes in. */
void update_place(Flow *flow, PlaceId target, Operator operation, Operand amount) {
    Operand old = read_place(flow, target);
    Wish in_place = {.place = target};
    bool divides = operation == OPERATOR_DIVIDE || operation == OPERATOR_REMAINDER;
    bool loses_sign = type_row(flow->builder, old.type)->is_signed &&
                      kind_of(flow, amount.type) == TYPE_INTEGER &&
                      !type_row(flow->builder, amount.type)->is_signed;
    if (kind_of(flow, old.type) == TYPE_BOOL) {
        Operand result = binary(flow, operation, old, amount, amount.type, ANYWHERE);
        binary(flow, OPERATOR_NOT_EQUAL, result, integer_operand(result.type, 0), old.type,
               in_place);
        return;
    }
    if (divides && loses_sign)
        old = convert(flow, old, amount.type, ANYWHERE);
    binary(flow, operation, old, amount, place_type(flow, target), in_place);
}

static bool is_bit_field(const Flow *flow, PlaceId id) {
    const Place *place = place_row(flow->builder, id);
    return place->kind == PLACE_FIELD && field_row(flow->builder, place->field)->bit_width;
}

/* libclang lists a length twice in `sizeof`. */
void lower_lengths(Flow *flow, Node *node, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        Node *length = child(flow->builder, node, i);
        bool is_repeated = false;
        for (uint32_t j = 0; j < i; j++)
            is_repeated |=
                clang_equalRanges(clang_getCursorExtent(length->cursor),
                                  clang_getCursorExtent(child(flow->builder, node, j)->cursor));
        if (!is_repeated && clang_isExpression(length->cursor.kind) &&
            node_effects(flow->builder, length) & (EFFECT_CALL | EFFECT_WRITE))
            lower_effects(flow, length);
    }
}

bool is_variably_modified(CXType type) {
    for (type = clang_getCanonicalType(type); type.kind == CXType_Pointer;)
        type = clang_getPointeeType(type);
    return type.kind == CXType_VariableArray;
}

static Operand lower_cast(Flow *flow, Node *node, Wish wish) {
    Builder *builder = flow->builder;
    if (node->kind == CXCursor_CStyleCastExpr && child_count(builder, node) > 1 &&
        is_variably_modified(clang_getCursorType(node->cursor)))
        lower_lengths(flow, node, child_count(builder, node) - 1);
    Node *operand = last_child(builder, node);
    TypeId type = value_type(builder, node), from = value_type(builder, operand);
    if (wish.is_discarded || kind_of(flow, type) == TYPE_VOID) {
        lower_effects(flow, operand);
        return unknown_operand(type);
    }
    if (node->kind == CXCursor_CStyleCastExpr && type_is_tagged(builder, type)) {
        /* The user said something about ownership, which a later conversion must not hide. */
        Operand value = convert(flow, lower_value(flow, operand), type, ANYWHERE);
        return produce(flow, (Statement){.kind = STATEMENT_COPY, .a = value}, type, ANYWHERE);
    }
    bool is_transparent = conversion_is_exact(builder, from, type) &&
                          type_row(builder, from)->size == type_row(builder, type)->size &&
                          (node->kind == NODE_IMPLICIT_CAST || !type_is_tagged(builder, from));
    return convert(flow, evaluate(flow, operand, is_transparent ? wish : ANYWHERE), type, wish);
}

static Operand lower_assignment(Flow *flow, Node *node, Wish wish) {
    Builder *builder = flow->builder;
    Node *outer = enter_site(flow, node), *source = child(builder, node, 1);
    Node *left = child(builder, node, 0);
    Operands operands = open_operands(flow, EVALUATION_ASSIGNMENT,
                                      bare(builder, left)->kind != CXCursor_DeclRefExpr &&
                                          (has_effects(flow, left) || has_effects(flow, source)));
    enter_operand(flow, operands, 0);
    PlaceId target = lower_place(flow, left);
    enter_operand(flow, operands, 1);
    Operand value = read_place(flow, target);
    Operator operation;
    if (operator_of(node, &operation)) {
        update_place(flow, target, operation, lower_value(flow, source));
    } else if (wish.is_discarded || is_bit_field(flow, target) ||
               (is_plain_local(flow, target) && !is_constant(builder, source))) {
        lower_into(flow, source, target);
    } else {
        /* The store may change what the source reads, as in `a = p->next = p->next->next`. */
        value = lower_value(flow, source);
        if (value.kind == OPERAND_PLACE && !is_plain_local(flow, value.place))
            value = snapshot(flow, value);
        emit_copy(flow, target, value);
    }
    close_operands(flow, operands);
    flow->site = outer;
    return value;
}

static Operand lower_step(Flow *flow, Node *node, Wish wish) {
    Builder *builder = flow->builder;
    Node *outer = enter_site(flow, node);
    PlaceId target = lower_place(flow, child(builder, node, 0));
    Operand value = read_place(flow, target);
    if (node->operation <= CXUnaryOperator_PostDec && !wish.is_discarded)
        value = snapshot(flow, value);
    bool is_up =
        node->operation == CXUnaryOperator_PostInc || node->operation == CXUnaryOperator_PreInc;
    update_place(flow, target, is_up ? OPERATOR_ADD : OPERATOR_SUBTRACT,
                 integer_operand(int_type(builder), 1));
    flow->site = outer;
    return value;
}

static Operand lower_unary(Flow *flow, Node *node, Wish wish) {
    Builder *builder = flow->builder;
    Node *operand = child(builder, node, 0);
    TypeId type = value_type(builder, node);
    switch (node->operation) {
    case CXUnaryOperator_AddrOf:
        if (!is_lvalue(builder, bare(builder, operand))) /* a function or a string */
            return evaluate(flow, operand, wish);
        return address_of(flow, lower_place(flow, operand), type, wish);
    case CXUnaryOperator_Deref: /* of a pointer to a function */
    case CXUnaryOperator_Plus:
        return evaluate(flow, operand, wish);
    case CXUnaryOperator_Minus:
        return binary(flow, OPERATOR_SUBTRACT, integer_operand(type, 0), lower_value(flow, operand),
                      type, wish);
    case CXUnaryOperator_Not:
        return binary(flow, OPERATOR_XOR, lower_value(flow, operand),
                      integer_operand(type, wrapped_to(type_row(builder, type), -1)), type, wish);
    case CXUnaryOperator_LNot: {
        Operand value = lower_value(flow, operand);
        return binary(flow, OPERATOR_EQUAL, value, integer_operand(value.type, 0), type, wish);
    }
    case CXUnaryOperator_Real:
    case CXUnaryOperator_Imag:
        lower_effects(flow, operand);
        return unknown_operand(type);
    default:
        return lower_step(flow, node, wish);
    }
}

Operands lower_pair(Flow *flow, Node *left, Node *right, Operand *a, Operand *b) {
    Builder *builder = flow->builder;
    bool order_matters = (has_effects(flow, left) || has_effects(flow, right)) &&
                         !is_constant(builder, left) && !is_constant(builder, right);
    /* An offset has its pointer first. */
    bool is_swapped = order_matters && kind_of(flow, value_type(builder, left)) != TYPE_POINTER &&
                      kind_of(flow, value_type(builder, right)) == TYPE_POINTER;
    Operands operands = open_operands(flow, EVALUATION_OPERATION, order_matters);
    enter_operand(flow, operands, is_swapped);
    *a = kept_through(flow, lower_value(flow, left), node_effects(builder, right));
    enter_operand(flow, operands, !is_swapped);
    *b = lower_value(flow, right);
    join_operands(flow, operands);
    return operands;
}

static Operand lower_binary(Flow *flow, Node *node, Wish wish) {
    Builder *builder = flow->builder;
    Node *left = child(builder, node, 0), *right = child(builder, node, 1);
    Operator operation;
    if (node->operation == CXBinaryOperator_Assign)
        return lower_assignment(flow, node, wish);
    if (node->operation == CXBinaryOperator_Comma) {
        lower_effects(flow, left);
        return evaluate(flow, right, wish);
    }
    if (!operator_of(node, &operation))
        return lower_logical(flow, node, wish);
    Operand a, b;
    Operands operands = lower_pair(flow, left, right, &a, &b);
    Operand result = binary(flow, operation, a, b, value_type(builder, node), wish);
    close_operands(flow, operands);
    return result;
}

static Operand lower_name(Flow *flow, Node *node) {
    Builder *builder = flow->builder;
    CXCursor declaration = clang_getCursorReferenced(node->cursor);
    if (declaration.kind == CXCursor_FunctionDecl)
        return symbol_operand(builder, lower_symbol(builder, declaration));
    return unknown_operand(value_type(builder, node));
}

Operand evaluate(Flow *flow, Node *node, Wish wish) {
    Builder *builder = flow->builder;
    node = bare(builder, node);
    if (is_constant(builder, node))
        return integer_operand(value_type(builder, node), node->value);
    if (is_lvalue(builder, node))
        return load(flow, node, wish);
    switch (node->kind) {
    case NODE_IMPLICIT_CAST:
    case CXCursor_CStyleCastExpr:
        return lower_cast(flow, node, wish);
    case CXCursor_DeclRefExpr:
        return lower_name(flow, node);
    case CXCursor_StringLiteral:
        return string_operand(builder, node);
    case CXCursor_CallExpr:
        return lower_call(flow, node, wish);
    case CXCursor_UnaryOperator:
        return lower_unary(flow, node, wish);
    case CXCursor_BinaryOperator:
        return lower_binary(flow, node, wish);
    case CXCursor_CompoundAssignOperator:
        return lower_assignment(flow, node, wish);
    case CXCursor_ConditionalOperator:
    case NODE_OR_ELSE:
    case CXCursor_GenericSelectionExpr:
        return lower_selection(flow, node, wish);
    case CXCursor_StmtExpr: {
        Operands block = open_operands(flow, EVALUATION_BLOCK, flow->evaluation.index);
        Operand value = lower_statement_expression(flow, node, wish);
        close_operands(flow, block);
        return value;
    }
    case NODE_VA_ARG:
        return lower_va_arg(flow, node, wish);
    case NODE_ATOMIC:
        return lower_atomic(flow, node, wish);
    case CXCursor_AddrLabelExpr:
        note_addressed_label(flow, node);
        return unknown_operand(value_type(builder, node));
    case CXCursor_UnaryExpr: /* the size of a variable-length array, whose operand is evaluated */
        lower_lengths(flow, node, child_count(builder, node));
        return unknown_operand(value_type(builder, node));
    case CXCursor_IntegerLiteral: /* wider than 64 bits */
    case CXCursor_FloatingLiteral:
    case CXCursor_ImaginaryLiteral:
        return unknown_operand(value_type(builder, node));
    default:
        return lower_opaque(flow, node, wish);
    }
}
