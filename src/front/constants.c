/* Operators are folded here, bottom up, and only leaves go to clang: asking it at every level would
 * take quadratic time, and it drops side effects. */
#include "front/constants.h"

#include "front/types.h"

bool clang_folds(Node *node, int64_t *value) {
    CXEvalResult result = clang_Cursor_Evaluate(node->cursor);
    if (!result)
        return false;
    bool is_integer = clang_EvalResult_getKind(result) == CXEval_Int;
    if (is_integer)
        *value = clang_EvalResult_getAsLongLong(result);
    clang_EvalResult_dispose(result);
    return is_integer;
}

int64_t wrapped_to(const Type *type, int64_t value) {
    if (type->kind == TYPE_BOOL)
        return value != 0;
    if (type->size >= 8 || !type->size)
        return value;
    unsigned spare = 64 - 8 * type->size;
    uint64_t high = (uint64_t)value << spare;
    return type->is_signed ? (int64_t)high >> spare : (int64_t)(high >> spare);
}

bool operator_of(const Node *node, Operator *operation) {
    switch (node->operation) {
#define PLAIN(theirs, ours)                                                                        \
    case CXBinaryOperator_##theirs:                                                                \
        *operation = OPERATOR_##ours;                                                              \
        return true;
#define ASSIGNING(theirs, ours)                                                                    \
    case CXBinaryOperator_##theirs##Assign:                                                        \
        PLAIN(theirs, ours)
        ASSIGNING(Add, ADD)
        ASSIGNING(Sub, SUBTRACT)
        ASSIGNING(Mul, MULTIPLY)
        ASSIGNING(Div, DIVIDE)
        ASSIGNING(Rem, REMAINDER)
        ASSIGNING(And, AND)
        ASSIGNING(Or, OR)
        ASSIGNING(Xor, XOR)
        ASSIGNING(Shl, SHIFT_LEFT)
        ASSIGNING(Shr, SHIFT_RIGHT)
        PLAIN(EQ, EQUAL)
        PLAIN(NE, NOT_EQUAL)
        PLAIN(LT, LESS)
        PLAIN(LE, LESS_EQUAL)
        PLAIN(GT, GREATER)
        PLAIN(GE, GREATER_EQUAL)
#undef ASSIGNING
#undef PLAIN
    default:
        return false;
    }
}

static bool apply(Operator operation, bool is_signed, int64_t a, int64_t b, int64_t *value) {
    uint64_t x = a, y = b;
    bool is_less = is_signed ? a < b : x < y;
    switch (operation) {
    case OPERATOR_ADD:
        return *value = x + y, true;
    case OPERATOR_SUBTRACT:
        return *value = x - y, true;
    case OPERATOR_MULTIPLY:
        return *value = x * y, true;
    case OPERATOR_DIVIDE:
    case OPERATOR_REMAINDER:
        if (!b || (is_signed && a == INT64_MIN && b == -1))
            return false;
        if (operation == OPERATOR_DIVIDE)
            return *value = is_signed ? a / b : (int64_t)(x / y), true;
        return *value = is_signed ? a % b : (int64_t)(x % y), true;
    case OPERATOR_AND:
        return *value = a & b, true;
    case OPERATOR_OR:
        return *value = a | b, true;
    case OPERATOR_XOR:
        return *value = a ^ b, true;
    case OPERATOR_SHIFT_LEFT:
        return y < 64 && (*value = x << y, true);
    case OPERATOR_SHIFT_RIGHT:
        return y < 64 && (*value = is_signed ? a >> y : (int64_t)(x >> y), true);
    case OPERATOR_EQUAL:
        return *value = a == b, true;
    case OPERATOR_NOT_EQUAL:
        return *value = a != b, true;
    case OPERATOR_LESS:
        return *value = is_less, true;
    case OPERATOR_LESS_EQUAL:
        return *value = is_less || a == b, true;
    case OPERATOR_GREATER:
        return *value = !is_less && a != b, true;
    case OPERATOR_GREATER_EQUAL:
        return *value = !is_less, true;
    }
    return false;
}

static bool fold_from(Builder *builder, Node *node, int64_t *value) {
    return is_constant(builder, node) && (*value = node->value, true);
}

static bool is_pointer(Builder *builder, Node *node) {
    return type_row(builder, value_type(builder, node))->kind == TYPE_POINTER;
}

static bool fold_binary(Builder *builder, Node *node, int64_t *value) {
    Node *left = child(builder, node, 0), *right = child(builder, node, 1);
    if (node->operation == CXBinaryOperator_Assign || !is_constant(builder, left))
        return false;
    if (node->operation == CXBinaryOperator_LAnd || node->operation == CXBinaryOperator_LOr) {
        Node *decider =
            (left->value != 0) == (node->operation == CXBinaryOperator_LOr) ? left : right;
        return is_constant(builder, decider) && (*value = decider->value != 0, true);
    }
    Operator operation;
    if (!operator_of(node, &operation))
        return fold_from(builder, right, value);
    if (!is_constant(builder, right))
        return false;
    if (operation < OPERATOR_EQUAL && (is_pointer(builder, left) || is_pointer(builder, right)))
        return clang_folds(node, value);
    bool is_signed = type_row(builder, value_type(builder, left))->is_signed;
    return apply(operation, is_signed, left->value, right->value, value);
}

/* `&((T *)0)->member`, the way that offsetof used to be written. */
static bool fold_address(Builder *builder, Node *node, int64_t *value) {
    node = bare(builder, node);
    if (node->kind != CXCursor_MemberRefExpr)
        return false;
    Node *base = child(builder, node, 0);
    TypeId record = value_type(builder, base);
    if (is_pointer(builder, base)) {
        if (!fold_from(builder, base, value))
            return false;
        record = type_row(builder, record)->target;
    } else if (!fold_address(builder, base, value)) {
        return false;
    }
    record = unqualified(builder, record);
    list_members(builder, record);
    FieldId field = lower_field(builder, clang_getCursorReferenced(node->cursor));
    for (; field.index; field = anonymous_holder(builder, field_row(builder, field)->parent)) {
        *value = (uint64_t)*value + field_row(builder, field)->bit_offset / 8;
        if (field_row(builder, field)->parent.index == record.index)
            return true;
    }
    return false;
}

static bool fold_unary(Builder *builder, Node *node, int64_t *value) {
    Node *operand = child(builder, node, 0);
    switch (node->operation) {
    case CXUnaryOperator_AddrOf:
        return fold_address(builder, operand, value);
    case CXUnaryOperator_Plus:
        return fold_from(builder, operand, value);
    case CXUnaryOperator_Minus:
        return is_constant(builder, operand) && (*value = -(uint64_t)operand->value, true);
    case CXUnaryOperator_Not:
        return is_constant(builder, operand) && (*value = ~operand->value, true);
    case CXUnaryOperator_LNot:
        return is_constant(builder, operand) && (*value = !operand->value, true);
    default:
        return false;
    }
}

static bool fold(Builder *builder, Node *node, int64_t *value) {
    Node *inner = bare(builder, node);
    if (inner != node)
        return fold_from(builder, inner, value);
    switch (node->kind) {
    case CXCursor_IntegerLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_CXXBoolLiteralExpr:
    case CXCursor_UnaryExpr:
        return clang_folds(node, value);
    case CXCursor_CXXNullPtrLiteralExpr:
        return *value = 0, true;
    case CXCursor_GenericSelectionExpr: /* several arms have its value */
    case CXCursor_UnexposedExpr:        /* offsetof, __builtin_types_compatible_p */
        return !node_effects(builder, node) && clang_folds(node, value);
    case CXCursor_DeclRefExpr: {
        CXCursor declaration = clang_getCursorReferenced(node->cursor);
        return declaration.kind == CXCursor_EnumConstantDecl &&
               (*value = clang_getEnumConstantDeclValue(declaration), true);
    }
    case NODE_IMPLICIT_CAST:
    case CXCursor_CStyleCastExpr:
        return fold_from(builder, last_child(builder, node), value);
    case CXCursor_UnaryOperator:
        return fold_unary(builder, node, value);
    case CXCursor_BinaryOperator:
        return fold_binary(builder, node, value);
    case CXCursor_ConditionalOperator: {
        Node *condition = child(builder, node, 0);
        return is_constant(builder, condition) &&
               fold_from(builder, child(builder, node, condition->value ? 1 : 2), value);
    }
    default:
        return false;
    }
}

bool is_constant(Builder *builder, Node *node) {
    if (node->is_folded)
        return node->is_constant;
    node->is_folded = true;
    int64_t value;
    if (fold(builder, node, &value)) {
        const Type *type = type_row(builder, value_type(builder, node));
        node->is_constant = type->kind == TYPE_BOOL || type->kind == TYPE_POINTER ||
                            (type->kind == TYPE_INTEGER && type->size <= 8);
        node->value = wrapped_to(type, value);
    }
    return node->is_constant;
}

int64_t required_constant(Builder *builder, Node *node) {
    int64_t value = 0;
    if (!fold_from(builder, node, &value))
        clang_folds(node, &value);
    return value;
}
