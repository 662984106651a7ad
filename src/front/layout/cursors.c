/* Small questions about libclang's cursors and types, for all parts of the survey. */
#include "front/layout/survey.h"

static enum CXChildVisitResult collect(CXCursor cursor, CXCursor parent G_GNUC_UNUSED,
                                       CXClientData cursors) {
    g_array_append_val((GArray *)cursors, cursor);
    return CXChildVisit_Continue;
}

GArray *children_of(CXCursor cursor) {
    GArray *children = g_array_new(false, false, sizeof(CXCursor));
    clang_visitChildren(cursor, collect, children);
    return children;
}

typedef struct {
    CXCursor last;
    unsigned count;
} Children;

static enum CXChildVisitResult count(CXCursor cursor, CXCursor parent G_GNUC_UNUSED,
                                     CXClientData data) {
    Children *children = data;
    *children = (Children){cursor, children->count + 1};
    return CXChildVisit_Continue;
}

static Children count_children(CXCursor cursor) {
    Children children = {clang_getNullCursor(), 0};
    clang_visitChildren(cursor, count, &children);
    return children;
}

CXCursor last_child_of(CXCursor cursor) {
    return count_children(cursor).last;
}

bool is_conversion(CXCursor cursor) {
    if (cursor.kind != CXCursor_UnexposedExpr)
        return cursor.kind == CXCursor_CStyleCastExpr;
    Children children = count_children(cursor);
    return children.count == 1 && clang_isExpression(children.last.kind);
}

CXCursor under_brackets(CXCursor cursor) {
    while (cursor.kind == CXCursor_ParenExpr)
        cursor = last_child_of(cursor);
    return cursor;
}

CXCursor under_casts(CXCursor cursor) {
    while (cursor.kind == CXCursor_ParenExpr || is_conversion(cursor))
        cursor = last_child_of(cursor);
    return cursor;
}

CXType target_of(CXType type) {
    return element_of(is_array(type) ? type : clang_getPointeeType(type));
}

bool is_same_type(CXType a, CXType b) {
    return a.kind && b.kind &&
           clang_equalTypes(clang_getUnqualifiedType(a), clang_getUnqualifiedType(b));
}

bool is_known_integer(CXCursor cursor, long long *value) {
    /* libclang crashes on an initialiser list. */
    enum CXTypeKind kind = type_of(cursor).kind;
    bool is_integer = (kind >= CXType_Bool && kind <= CXType_Int128) || kind == CXType_Enum;
    CXEvalResult result =
        is_integer && cursor.kind != CXCursor_InitListExpr ? clang_Cursor_Evaluate(cursor) : NULL;
    bool is_number = result && clang_EvalResult_getKind(result) == CXEval_Int;
    *value = is_number ? clang_EvalResult_getAsLongLong(result) : 0;
    if (result)
        clang_EvalResult_dispose(result);
    return is_number;
}

CXCursor member_pointed_at(CXCursor pointer) {
    pointer = under_casts(pointer);
    bool is_address = pointer.kind == CXCursor_UnaryOperator &&
                      clang_getCursorUnaryOperatorKind(pointer) == CXUnaryOperator_AddrOf;
    CXCursor member = is_address ? under_casts(last_child_of(pointer)) : pointer;
    return member.kind == CXCursor_MemberRefExpr && (is_address || is_array(type_of(member)))
               ? clang_getCursorReferenced(member)
               : clang_getNullCursor();
}

bool is_va_list(CXType type) {
    type = type.kind == CXType_Pointer ? target_of(type) : element_of(type);
    if (type.kind != CXType_Record)
        return false;
    CXString name = clang_getCursorSpelling(clang_getTypeDeclaration(type));
    bool is_list = g_str_has_prefix(clang_getCString(name), "__va_list");
    clang_disposeString(name);
    return is_list;
}
