/* Follows addresses through expressions. */
#include "front/layout/carriers.h"

enum { PAGE_SIZE = 4096 };

static bool is_unary(CXCursor cursor, enum CXUnaryOperatorKind operation) {
    return cursor.kind == CXCursor_UnaryOperator &&
           clang_getCursorUnaryOperatorKind(cursor) == operation;
}

/* The carrier of a pointer to void may be that of any struct, but its steps are bytes. */
static Key indexed(Tracer *tracer, CXCursor pointer, CXCursor where) {
    Key carrier = value_of(tracer, pointer);
    CXType type = plain_type_of(pointer);
    if (!is_pointer(type))
        return 0;
    trace_use(tracer, carrier, target_of(type).kind == CXType_Void ? USE_BYTES : USE_INDEX,
              "has arithmetic on its address", where);
    return carrier;
}

static void share_with_cell(Tracer *tracer, Key carrier, CXType pointer, CXCursor where) {
    trace_flow(tracer, carrier, cell_of(tracer, pointer), where);
    trace_flow(tracer, cell_of(tracer, pointer), carrier, where);
}

static bool is_first_field(CXCursor field) {
    return clang_Cursor_getOffsetOfField(field) == 0;
}

/* An index stays within its array, so that needs following only where a call may go further. */
static Key address_of_member(Tracer *tracer, CXCursor member) {
    Reach reach = tracer->reach;
    tracer->reach = REACH_UNKNOWN;
    CXType type = plain_type_of(member);
    bool is_leading_array = is_array(type) && reach == REACH_ARGUMENT;
    bool is_followed = reach == REACH_BEYOND || (reach != REACH_WITHIN && !is_array(type));
    Key carrier = new_pointer_to(tracer, type);
    if (type.kind == CXType_Pointer)
        share_with_cell(tracer, carrier_of(tracer, clang_getCursorReferenced(member)), type,
                        member);
    long long room = clang_Type_getSizeOf(type);
    CXCursor base = member;
    do {
        CXCursor field = clang_getCursorReferenced(base);
        is_leading_array &= is_first_field(field);
        if (room > 0 && (is_followed || is_leading_array))
            trace(tracer,
                  (Trace){.kind = TRACE_MEMBER,
                          .subject = carrier,
                          .number = room,
                          .object = key_of_type(tracer, owner_of(field)),
                          .detail =
                              is_leading_array || reach == REACH_BEYOND ? reach : REACH_UNKNOWN},
                  spelling_of(tracer->survey, field), member);
        base = under_brackets(last_child_of(base));
    } while (base.kind == CXCursor_MemberRefExpr && plain_type_of(base).kind == CXType_Record);
    value_of(tracer, base);
    return carrier;
}

static bool is_parameter(CXCursor expression) {
    return expression.kind == CXCursor_DeclRefExpr &&
           clang_getCursorReferenced(expression).kind == CXCursor_ParmDecl;
}

Key address_of_variable(Tracer *tracer, CXCursor variable) {
    CXType type = plain_type_of(variable);
    if (variable.kind == CXCursor_FunctionDecl || is_va_list(type))
        return carrier_of(tracer, variable);
    if (type.kind == CXType_Pointer)
        share_with_cell(tracer, carrier_of(tracer, variable), type, variable);
    if (variable.kind == CXCursor_ParmDecl && is_pointer(type) && type.kind != CXType_Pointer)
        trace_use(tracer, carrier_of(tracer, variable), USE_BYTES,
                  "is in an array parameter whose address is taken", variable);
    return clang_getCursorLinkage(variable) == CXLinkage_External
               ? external_object(tracer, variable)
               : any_object(tracer, type);
}

static Key address_of_element(Tracer *tracer, CXCursor subscript) {
    g_autoptr(GArray) sides = children_of(subscript);
    bool is_swapped = !is_pointer(plain_type_of(cursor_at(sides, 0)));
    CXCursor base = cursor_at(sides, is_swapped), index = cursor_at(sides, !is_swapped);
    long long steps;
    value_of(tracer, index);
    return is_known_integer(index, &steps) && !steps ? value_of(tracer, base)
                                                     : indexed(tracer, base, subscript);
}

static Key address_of(Tracer *tracer, CXCursor place) {
    place = under_brackets(place);
    CXType type = plain_type_of(place);
    switch (place.kind) {
    case CXCursor_DeclRefExpr:
        return address_of_variable(tracer, clang_getCursorReferenced(place));
    case CXCursor_MemberRefExpr:
        return address_of_member(tracer, place);
    case CXCursor_ArraySubscriptExpr:
        return address_of_element(tracer, place);
    case CXCursor_CompoundLiteralExpr: {
        Key value = value_of(tracer, last_child_of(place));
        if (type.kind == CXType_Pointer)
            trace_flow(tracer, value, cell_of(tracer, type), place);
        return any_object(tracer, type);
    }
    case CXCursor_StringLiteral:
        return any_object(tracer, type);
    default:
        if (is_unary(place, CXUnaryOperator_Deref))
            return value_of(tracer, last_child_of(place));
        Key value = value_of(tracer, place);
        if (type.kind == CXType_Pointer)
            share_with_cell(tracer, value, type, place);
        return any_object(tracer, type);
    }
}

/* What a place holds, which is also where an assignment to it goes. */
static Key contents_of(Tracer *tracer, CXCursor place) {
    CXType type = plain_type_of(place);
    bool is_named = place.kind == CXCursor_DeclRefExpr;
    if (is_named && clang_getCursorReferenced(place).kind == CXCursor_EnumConstantDecl)
        return 0;
    if (is_named && (type.kind == CXType_Pointer || is_parameter(place) || is_va_list(type)))
        return carrier_of(tracer, clang_getCursorReferenced(place));
    if (place.kind == CXCursor_MemberRefExpr && !is_array(type)) {
        value_of(tracer, last_child_of(place));
        if (type.kind == CXType_Pointer)
            return carrier_of(tracer, clang_getCursorReferenced(place));
        return type.kind == CXType_Record ? any_object(tracer, type) : 0;
    }
    if (is_named && type.kind != CXType_Record && !is_pointer(type))
        return 0;
    Key address = address_of(tracer, place);
    if (type.kind == CXType_Pointer)
        return cell_of(tracer, type);
    if (type.kind == CXType_Record && !is_va_list(type))
        return any_object(tracer, type);
    return is_pointer(type) || is_va_list(type) ? address : 0;
}

/* Null, and the two numbers that commonly stand for "none", are nobody's address. */
static Key address_from_number(Tracer *tracer, CXCursor number, CXType to) {
    long long value;
    bool is_constant = is_known_integer(number, &value);
    if (is_constant && value >= -1 && value <= 1)
        return 0;
    Key carrier = new_carrier(tracer, to);
    trace_use(tracer, carrier, USE_ESCAPE,
              is_constant ? "is laid over a fixed address"
                          : "is laid over an address that is made from a number",
              number);
    return carrier;
}

/* When one struct is read as another, so are the pointers at the same places in them. */
static void overlay_fields(Tracer *tracer, CXType from, CXType to, CXCursor cast) {
    if (from.kind != CXType_Record || to.kind != CXType_Record || is_same_type(from, to))
        return;
    g_autoptr(GArray) old = fields_of(from), new = fields_of(to);
    for (guint i = 0, j = 0; i < old->len && j < new->len;) {
        CXCursor a = cursor_at(old, i), b = cursor_at(new, j);
        long long gap = clang_Cursor_getOffsetOfField(a) - clang_Cursor_getOffsetOfField(b);
        i += gap <= 0;
        j += gap >= 0;
        if (gap || plain_type_of(a).kind != CXType_Pointer ||
            plain_type_of(b).kind != CXType_Pointer)
            continue;
        trace_flow(tracer, carrier_of(tracer, a), carrier_of(tracer, b), cast);
        trace_flow(tracer, carrier_of(tracer, b), carrier_of(tracer, a), cast);
    }
}

/* `va_arg` looks like a conversion from the list, which carries all that was passed. */
static Key converted(Tracer *tracer, CXCursor cast) {
    CXCursor operand = last_child_of(cast);
    CXType from = plain_type_of(operand), to = plain_type_of(cast);
    Key value = value_of(tracer, operand);
    if (is_va_list(to))
        return value;
    if (!is_pointer(to)) {
        if (is_pointer(from) && !is_va_list(from) && to.kind != CXType_Void &&
            to.kind != CXType_Bool)
            trace_use(tracer, value, USE_ESCAPE, "has its address turned into a number", cast);
        if (to.kind != CXType_Record)
            return 0;
        trace_flow(tracer, is_va_list(from) ? value : 0, any_object(tracer, to), cast);
        return any_object(tracer, to);
    }
    if (!is_pointer(from) && !is_va_list(from))
        return address_from_number(tracer, operand, to);
    CXType target = is_function(to) ? to : target_of(to);
    if (!value || target.kind == CXType_Void || is_function(target) ||
        is_same_type(target, target_of(from)))
        return value;
    Key carrier = new_carrier(tracer, to);
    trace_flow(tracer, value, carrier, cast);
    overlay_fields(tracer, target_of(plain_type_of(under_casts(operand))), target, cast);
    return carrier;
}

/* The result is one of the operands of its kind. */
static Key one_of(Tracer *tracer, CXCursor expression, const GArray *operands, guint first) {
    CXType type = plain_type_of(expression);
    Key result = new_carrier(tracer, type);
    for (guint i = first; i < operands->len; i++) {
        CXCursor operand = cursor_at(operands, i);
        Key value = value_of(tracer, operand);
        if (is_pointer(type) && is_pointer(plain_type_of(operand)))
            trace_flow(tracer, value, result, operand);
    }
    return result;
}

static Key escaping(Tracer *tracer, CXCursor expression, const GArray *operands) {
    static const char reason[] = "is in an expression that tenure cannot follow";
    for (guint i = 0; i < operands->len; i++)
        trace_use(tracer, value_of(tracer, cursor_at(operands, i)), USE_ESCAPE, reason, expression);
    Key result = new_carrier(tracer, plain_type_of(expression));
    trace_use(tracer, result, USE_ESCAPE, reason, expression);
    return result;
}

static const char *first_word_of(Tracer *tracer, CXCursor expression) {
    CXTranslationUnit unit = tracer->survey->unit;
    CXFile file;
    unsigned offset;
    clang_getSpellingLocation(clang_getRangeStart(clang_getCursorExtent(expression)), &file, NULL,
                              NULL, &offset);
    size_t size;
    const char *text = file ? clang_getFileContents(unit, file, &size) : NULL;
    return text && offset < size ? text + offset : "";
}

/* libclang has no kinds for these. */
static Key unexposed(Tracer *tracer, CXCursor expression) {
    g_autoptr(GArray) operands = children_of(expression);
    char word[32] = "";
    strncat(word, first_word_of(tracer, expression), sizeof word - 1);
    if (operands->len > 1 && is_atomic_name(word))
        return atomic_result(tracer, expression, operands);
    if (is_conversion(expression) || g_str_has_prefix(word, "__builtin_va_arg"))
        return converted(tracer, expression);
    if (!operands->len || g_str_has_prefix(word, "__builtin_offsetof") ||
        g_str_has_prefix(word, "__builtin_types_compatible_p"))
        return new_carrier(tracer, plain_type_of(expression));
    enum { PARTS_OF_OR_ELSE = 4 }; /* `a ?: b` is a, a, a and b */
    if (operands->len == PARTS_OF_OR_ELSE || g_str_has_prefix(word, "__builtin_choose_expr"))
        return one_of(tracer, expression, operands, 0);
    return escaping(tracer, expression, operands);
}

void trace_test(Tracer *tracer, CXCursor expression) {
    expression = under_casts(expression);
    if (expression.kind == CXCursor_CallExpr)
        trace_call(tracer, expression, true);
    else
        value_of(tracer, expression);
}

static Key unary(Tracer *tracer, CXCursor expression) {
    CXCursor operand = last_child_of(expression);
    switch (clang_getCursorUnaryOperatorKind(expression)) {
    case CXUnaryOperator_AddrOf:
        return address_of(tracer, operand);
    case CXUnaryOperator_Deref:
        return contents_of(tracer, expression);
    case CXUnaryOperator_Extension:
        return value_of(tracer, operand);
    case CXUnaryOperator_LNot:
        trace_test(tracer, operand);
        return 0;
    default:
        return indexed(tracer, operand, expression);
    }
}

/* What is left of an address by a small mask or modulus tells only how it is aligned. */
static bool is_small_number(CXCursor expression) {
    long long value;
    return is_known_integer(expression, &value) && value >= 0 && value <= PAGE_SIZE;
}

static Key binary(Tracer *tracer, CXCursor expression) {
    g_autoptr(GArray) sides = children_of(expression);
    CXCursor left = cursor_at(sides, 0), right = cursor_at(sides, 1);
    switch (clang_getCursorBinaryOperatorKind(expression)) {
    case CXBinaryOperator_Assign: {
        Key value = value_of(tracer, right), place = value_of(tracer, left);
        trace_flow(tracer, value, place, expression);
        return place;
    }
    case CXBinaryOperator_Comma:
        value_of(tracer, left);
        return value_of(tracer, right);
    case CXBinaryOperator_And:
    case CXBinaryOperator_Rem:
        if (under_casts(left).kind == CXCursor_CallExpr || !is_small_number(right))
            break;
        /* fall through */
    case CXBinaryOperator_EQ:
    case CXBinaryOperator_NE:
    case CXBinaryOperator_LAnd:
    case CXBinaryOperator_LOr:
        trace_test(tracer, left);
        trace_test(tracer, right);
        return 0;
    default:
        break;
    }
    Key first = indexed(tracer, left, expression), second = indexed(tracer, right, expression);
    return is_pointer(plain_type_of(expression)) ? first ?: second : 0;
}

static Key last_value_of(Tracer *tracer, CXCursor block) {
    g_autoptr(GArray) statements = children_of(block);
    for (guint i = 0; i + 1 < statements->len; i++)
        trace_statement(tracer, cursor_at(statements, i));
    CXCursor last = cursor_at(statements, statements->len - 1);
    return last.kind == CXCursor_LabelStmt ? last_value_of(tracer, last) : value_of(tracer, last);
}

Key value_of(Tracer *tracer, CXCursor expression) {
    g_autoptr(GArray) operands = NULL;
    switch (expression.kind) {
    case CXCursor_ParenExpr:
        return value_of(tracer, last_child_of(expression));
    case CXCursor_CStyleCastExpr:
        return converted(tracer, expression);
    case CXCursor_UnexposedExpr:
        return unexposed(tracer, expression);
    case CXCursor_DeclRefExpr:
    case CXCursor_MemberRefExpr:
    case CXCursor_ArraySubscriptExpr:
    case CXCursor_CompoundLiteralExpr:
    case CXCursor_StringLiteral:
        return contents_of(tracer, expression);
    case CXCursor_UnaryOperator:
        return unary(tracer, expression);
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        return binary(tracer, expression);
    case CXCursor_ConditionalOperator:
        operands = children_of(expression);
        trace_test(tracer, cursor_at(operands, 0));
        return one_of(tracer, expression, operands, 1);
    case CXCursor_GenericSelectionExpr:
        operands = children_of(expression);
        return one_of(tracer, expression, operands, 1);
    case CXCursor_CallExpr:
        return trace_call(tracer, expression, false);
    case CXCursor_InitListExpr:
        return trace_list(tracer, expression);
    case CXCursor_StmtExpr:
        return last_value_of(tracer, last_child_of(expression));
    case CXCursor_IntegerLiteral:
    case CXCursor_FloatingLiteral:
    case CXCursor_ImaginaryLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_CXXBoolLiteralExpr:
    case CXCursor_CXXNullPtrLiteralExpr:
    case CXCursor_AddrLabelExpr:
    case CXCursor_UnaryExpr:
        return 0;
    default:
        if (!clang_isExpression(expression.kind)) {
            trace_statement(tracer, expression);
            return 0;
        }
        operands = children_of(expression);
        return escaping(tracer, expression, operands);
    }
}
