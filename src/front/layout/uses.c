/* Finds the expressions that depend on where a struct's fields are without holding its address:
 * offsets, sizes and alignments. What happens to addresses is followed in values.c.
 */
#include <string.h>

#include "front/layout/survey.h"

static void hazard(Survey *survey, FactKind kind, CXType type, CXCursor where, const char *reason,
                   const char *subject) {
    g_autofree char *text =
        subject ? g_strdup_printf("%s `%s`", reason, subject) : g_strdup(reason);
    tell(survey, kind, record_name(survey, type), text, site_of(survey, where));
}

/* The type that `sizeof` measures. */
static CXType measured_by(CXCursor size) {
    if (size.kind != CXCursor_UnaryExpr)
        return (CXType){0};
    CXType type = type_of(last_child_of(size));
    long long bytes;
    /* The `*` of `sizeof(struct s *)` leaves no cursor. */
    return is_known_integer(size, &bytes) && bytes == clang_Type_getSizeOf(type) ? element_of(type)
                                                                                 : (CXType){0};
}

static void survey_conversion(Survey *survey, CXCursor cast) {
    CXType target = target_of(type_of(cast));
    if (type_of(cast).kind != CXType_Pointer || target.kind == CXType_Void)
        return;
    if (target.kind == CXType_Record && clang_isVolatileQualifiedType(target))
        hazard(survey, FACT_FIXED_BYTES, target, cast, "is volatile, as a device's registers are",
               NULL);
    CXCursor operand = under_casts(cast), member = member_pointed_at(cast);
    if (is_array(type_of(member)) &&
        clang_Type_getAlignOf(target) > clang_Type_getAlignOf(element_of(type_of(member))) &&
        !clang_Cursor_hasAttrs(member))
        hazard(survey, FACT_FIXED_BYTES, owner_of(member), cast,
               "relies on its place for the alignment of", spelling_of(survey, member));
    long long size;
    if (operand.kind == CXCursor_CallExpr && clang_Cursor_getNumArguments(operand) == 1 &&
        target.kind == CXType_Record && strstr(spelling_of(survey, operand), "alloc") &&
        is_known_integer(clang_Cursor_getArgument(operand, 0), &size) && size > 0 &&
        size < clang_Type_getSizeOf(target))
        hazard(survey, FACT_FIXED_BYTES, target, cast, "has only its first bytes allocated by",
               spelling_of(survey, operand));
}

/* A scalar member is not an array: `(&s.x)[1]` and `&s.x + 1` reach its neighbours. */
static void survey_arithmetic(Survey *survey, CXCursor expression) {
    g_autoptr(GArray) operands = children_of(expression);
    for (guint i = 0; i < operands->len; i++) {
        CXCursor member = member_pointed_at(cursor_at(operands, i));
        if (!clang_Cursor_isNull(member) && !is_array(type_of(member)))
            hazard(survey, FACT_FIXED_BYTES, owner_of(member), expression,
                   "has arithmetic on the address of", spelling_of(survey, member));
    }
    CXCursor first = member_pointed_at(cursor_at(operands, 0));
    CXCursor second = member_pointed_at(cursor_at(operands, 1));
    if (!clang_Cursor_isNull(first) && !clang_Cursor_isNull(second) &&
        !clang_equalCursors(first, second))
        hazard(survey, FACT_FIXED_BYTES, owner_of(first), expression,
               "has arithmetic on the address of", spelling_of(survey, first));
}

static Key key_of_cursor(CXCursor expression) {
    return (uintptr_t)expression.data[1];
}

static enum CXChildVisitResult excuse_size(CXCursor cursor, CXCursor parent G_GNUC_UNUSED,
                                           CXClientData survey) {
    if (cursor.kind == CXCursor_UnaryExpr)
        hashes_seen(&((Survey *)survey)->spent_sizes, key_of_cursor(cursor));
    return CXChildVisit_Recurse;
}

/* These spend a size on the spot, and what they do with their pointers is followed. */
static void survey_call(Survey *survey, CXCursor call) {
    static const char *const spenders[] = {"alloc",  "sort",    "search", "memset",
                                           "memcpy", "memmove", "bzero"};
    const char *callee = spelling_of(survey, call);
    for (size_t i = 0; i < G_N_ELEMENTS(spenders); i++)
        if (strstr(callee, spenders[i]))
            clang_visitChildren(call, excuse_size, survey);
}

static void survey_binary(Survey *survey, CXCursor expression) {
    enum CXBinaryOperatorKind operation = clang_getCursorBinaryOperatorKind(expression);
    if (operation == CXBinaryOperator_Add || operation == CXBinaryOperator_Sub ||
        (operation >= CXBinaryOperator_LT && operation <= CXBinaryOperator_GE))
        survey_arithmetic(survey, expression);
    if (operation != CXBinaryOperator_Sub && operation != CXBinaryOperator_Div)
        return;
    g_autoptr(GArray) sides = children_of(expression);
    CXCursor left = under_casts(cursor_at(sides, 0));
    if (operation == CXBinaryOperator_Sub)
        hazard(survey, FACT_SHORTENED, measured_by(left), expression, "", NULL);
    else if (left.kind == CXCursor_UnaryExpr) /* the length of an array */
        clang_visitChildren(expression, excuse_size, survey);
}

/* The offset of a flexible array is the size of the rest, in any order. */
static void survey_offset(Survey *survey, CXCursor field, CXCursor where) {
    if (type_of(field).kind != CXType_IncompleteArray)
        hazard(survey, FACT_FIXED_ORDER, owner_of(field), where, "has offsetof taken of",
               spelling_of(survey, field));
}

static void survey_address(Survey *survey, CXCursor address) {
    CXCursor member = under_casts(last_child_of(address)), base = member;
    while (base.kind == CXCursor_MemberRefExpr)
        base = under_casts(last_child_of(base));
    for (; base.kind == CXCursor_IntegerLiteral && member.kind == CXCursor_MemberRefExpr;
         member = under_casts(last_child_of(member)))
        survey_offset(survey, clang_getCursorReferenced(member), address);
}

static void survey_variable(Survey *survey, CXCursor variable) {
    CXType type = type_of(variable);
    CXType object = type.kind == CXType_Pointer ? clang_getPointeeType(type) : type;
    if (clang_isVolatileQualifiedType(object) || clang_getAddressSpace(object))
        hazard(survey, FACT_FIXED_BYTES, object, variable,
               "is volatile, as a device's registers are", NULL);
}

void survey_use(Survey *survey, CXCursor cursor, CXCursor parent) {
    switch (cursor.kind) {
    case CXCursor_CStyleCastExpr:
    case CXCursor_UnexposedExpr:
        if (is_conversion(cursor))
            survey_conversion(survey, cursor);
        if (is_conversion(cursor) && is_array(type_of(last_child_of(cursor))))
            survey_address(survey, cursor);
        break;
    case CXCursor_BinaryOperator:
        survey_binary(survey, cursor);
        break;
    case CXCursor_CallExpr:
        survey_call(survey, cursor);
        break;
    case CXCursor_UnaryExpr:
        if (!hashes_get(&survey->spent_sizes, key_of_cursor(cursor)))
            hazard(survey, FACT_SIZE_KEPT, measured_by(cursor), cursor, "", NULL);
        break;
    case CXCursor_ArraySubscriptExpr:
        survey_arithmetic(survey, cursor);
        break;
    case CXCursor_UnaryOperator:
        if (clang_getCursorUnaryOperatorKind(cursor) == CXUnaryOperator_AddrOf)
            survey_address(survey, cursor);
        break;
    case CXCursor_MemberRef:
        /* A designator names a member in the same way, but has no type. */
        if (type_of(parent).kind != CXType_Void)
            survey_offset(survey, clang_getCursorReferenced(cursor), parent);
        break;
    case CXCursor_VarDecl:
    case CXCursor_ParmDecl:
        survey_variable(survey, cursor);
        break;
    default:
        break;
    }
}
