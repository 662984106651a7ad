/* Finds the initialisers that rely on the order of fields, and the field that each value is for.
 * One that a designator cannot simply be written before is a hazard instead.
 */
#include <string.h>

#include "front/layout/survey.h"

bool is_designated(CXCursor element) {
    return element.kind == CXCursor_UnexposedExpr && type_of(element).kind == CXType_Void;
}

/* `{0}` means the same in any order. */
static bool is_lone_zero(const GArray *elements) {
    if (elements->len != 1 || is_designated(cursor_at(elements, 0)))
        return false;
    CXCursor only = under_casts(cursor_at(elements, 0));
    long long value;
    return only.kind == CXCursor_IntegerLiteral && is_known_integer(only, &value) && !value;
}

bool elides_braces(CXType target, CXCursor value) {
    if (value.kind == CXCursor_InitListExpr)
        return false;
    if (is_array(target))
        return under_casts(value).kind != CXCursor_StringLiteral ||
               element_of(target).kind == CXType_Record ||
               element_of(target).kind == CXType_Pointer ||
               is_array(clang_getCanonicalType(clang_getArrayElementType(target)));
    return target.kind == CXType_Record &&
           !clang_equalCursors(clang_getTypeDeclaration(target),
                               clang_getTypeDeclaration(type_of(value)));
}

static bool is_anonymous_member(CXCursor field) {
    return clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(type_of(field)));
}

static bool is_written_out(Survey *survey, CXCursor list) {
    CXFile file;
    unsigned start, end;
    CXSourceRange extent = clang_getCursorExtent(list);
    clang_getExpansionLocation(clang_getRangeStart(extent), &file, NULL, NULL, &start);
    clang_getExpansionLocation(clang_getRangeEnd(extent), NULL, NULL, NULL, &end);
    size_t size;
    const char *text = clang_getFileContents(survey->unit, file, &size);
    if (!text || start >= end || end > size || text[start] != '{')
        return false;
    for (const char *at = text + start; at < text + end; at++)
        if ((*at == '\n' || *at == '\r') && at[1 + strspn(at + 1, " \t")] == '#')
            return false;
    return true;
}

typedef struct {
    Survey *survey;
    CXCursor list;
    const char *name;
    GArray *fields;
    guint next; /* the field that a positional value would be for; past the end if not known */
} Progress;

static bool give_up(const Progress *progress, FactKind kind, const char *reason) {
    tell(progress->survey, kind, progress->name, reason, site_of(progress->survey, progress->list));
    return false;
}

static bool follow_designator(Progress *progress, CXCursor element) {
    g_autoptr(GArray) parts = children_of(element);
    CXCursor field = clang_getCursorReferenced(cursor_at(parts, 0)),
             last = cursor_at(parts, parts->len - 2);
    for (progress->next = 0; progress->next < progress->fields->len;)
        if (clang_equalCursors(cursor_at(progress->fields, progress->next++), field))
            break;
    if (parts->len > 2)
        progress->next = progress->fields->len;
    if (last.kind == CXCursor_MemberRef &&
        elides_braces(type_of(clang_getCursorReferenced(last)), cursor_at(parts, parts->len - 1)))
        return give_up(progress, FACT_FIXED_BYTES,
                       "has an initialiser that leaves out inner braces");
    return true;
}

static bool name_value(Progress *progress, CXCursor value, const Site *previous) {
    Survey *survey = progress->survey;
    CXCursor field = cursor_at(progress->fields, progress->next++);
    Site site = site_of(survey, value);
    if (clang_Cursor_isNull(field))
        return give_up(progress, FACT_FIXED_BYTES,
                       "has an initialiser that goes on by position inside a member");
    if (elides_braces(type_of(field), value))
        return give_up(progress, FACT_FIXED_BYTES,
                       "has an initialiser that leaves out inner braces");
    if (is_anonymous_member(field))
        return give_up(progress, FACT_FIXED_ORDER,
                       "has an unnamed member that is initialised by position");
    if (survey->is_c89)
        return give_up(progress, FACT_FIXED_ORDER,
                       "has a positional initialiser in C89, which lacks designators");
    if (site.file != previous->file || site.offset <= previous->offset)
        return give_up(progress, FACT_FIXED_ORDER,
                       "has a positional initialiser that a macro writes");
    tell(survey, FACT_POSITIONAL, progress->name, spelling_of(survey, field), site);
    return true;
}

static void survey_record_list(Progress *progress, const GArray *elements) {
    Site previous = site_of(progress->survey, progress->list);
    bool has_positional = false;
    for (guint i = 0; i < elements->len; i++) {
        CXCursor element = cursor_at(elements, i);
        has_positional |= !is_designated(element);
        if (!(is_designated(element) ? follow_designator(progress, element)
                                     : name_value(progress, element, &previous)))
            return;
        previous = site_of(progress->survey, element);
    }
    if (has_positional && !is_written_out(progress->survey, progress->list))
        give_up(progress, FACT_FIXED_ORDER,
                "has a positional initialiser with `#if` or a macro in it");
}

typedef enum { EFFECT_READS = 1, EFFECT_WRITES = 2 } Effect;

static bool is_pure(CXCursor call) {
    g_autoptr(GArray) parts = children_of(clang_getCursorReferenced(call));
    for (guint i = 0; i < parts->len; i++)
        if (cursor_at(parts, i).kind == CXCursor_PureAttr ||
            cursor_at(parts, i).kind == CXCursor_ConstAttr)
            return true;
    return false;
}

static bool is_step(CXCursor cursor) {
    enum CXUnaryOperatorKind operation = clang_getCursorUnaryOperatorKind(cursor);
    return operation >= CXUnaryOperator_PostInc && operation <= CXUnaryOperator_PreDec;
}

/* `va_arg` and the atomic builtins have no kind of their own. */
static bool writes(CXCursor cursor) {
    switch (cursor.kind) {
    case CXCursor_CallExpr:
        return !is_pure(cursor);
    case CXCursor_UnaryOperator:
        return is_step(cursor);
    case CXCursor_BinaryOperator:
        return clang_getCursorBinaryOperatorKind(cursor) == CXBinaryOperator_Assign;
    case CXCursor_UnexposedExpr: {
        long long value;
        if (is_designated(cursor) || is_known_integer(cursor, &value))
            return false;
        return !is_conversion(cursor) ||
               clang_isVolatileQualifiedType(type_of(last_child_of(cursor))) ||
               (is_va_list(type_of(last_child_of(cursor))) && !is_va_list(type_of(cursor)));
    }
    default:
        return cursor.kind == CXCursor_CompoundAssignOperator || cursor.kind == CXCursor_StmtExpr;
    }
}

static enum CXChildVisitResult find_effects(CXCursor cursor, CXCursor parent, CXClientData data) {
    unsigned *effects = data;
    enum CXCursorKind meant = clang_getCursorReferenced(cursor).kind;
    bool is_address = parent.kind == CXCursor_UnaryOperator &&
                      clang_getCursorUnaryOperatorKind(parent) == CXUnaryOperator_AddrOf;
    if (cursor.kind == CXCursor_UnaryExpr)
        return CXChildVisit_Continue;
    if (writes(cursor))
        *effects |= EFFECT_WRITES | EFFECT_READS;
    if (cursor.kind == CXCursor_DeclRefExpr && !is_address &&
        (meant == CXCursor_VarDecl || meant == CXCursor_ParmDecl))
        *effects |= EFFECT_READS;
    return CXChildVisit_Recurse;
}

/* Compilers evaluate the values in the order of the fields, whatever order they are written in. */
static bool depends_on_evaluation_order(const GArray *elements) {
    unsigned readers = 0, all = 0;
    for (guint i = 0; i < elements->len; i++) {
        unsigned effects = 0;
        if (find_effects(cursor_at(elements, i), clang_getNullCursor(), &effects) ==
            CXChildVisit_Recurse)
            clang_visitChildren(cursor_at(elements, i), find_effects, &effects);
        readers += effects != 0;
        all |= effects;
    }
    return readers > 1 && (all & EFFECT_WRITES);
}

static void survey_array_list(Progress *progress, const GArray *elements) {
    CXType element_type =
        clang_getCanonicalType(clang_getArrayElementType(type_of(progress->list)));
    bool is_inside_element = false;
    for (guint i = 0; i < elements->len; i++) {
        CXCursor value = cursor_at(elements, i);
        if (is_designated(value)) {
            g_autoptr(GArray) parts = children_of(value);
            is_inside_element = cursor_at(parts, parts->len - 2).kind == CXCursor_MemberRef;
            value = cursor_at(parts, parts->len - 1);
            if (is_inside_element)
                continue;
        }
        if (is_inside_element || elides_braces(element_type, value))
            give_up(progress, FACT_FIXED_BYTES, "has an initialiser that leaves out inner braces");
    }
}

void survey_initialiser(Survey *survey, CXCursor list) {
    CXType type = type_of(list);
    Progress progress = {survey, list, record_name(survey, type), NULL, 0};
    if (!progress.name)
        return;
    g_autoptr(GArray) elements = children_of(list);
    if (is_lone_zero(elements))
        return;
    if (is_array(type)) {
        survey_array_list(&progress, elements);
        return;
    }
    /* An unnamed member keeps its own order: only the struct around it is ever rewritten. */
    if (clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(type)))
        return;
    g_autoptr(GArray) fields = fields_of(element_of(type));
    progress.fields = fields;
    if (depends_on_evaluation_order(elements))
        give_up(&progress, FACT_FIXED_ORDER,
                "has an initialiser with side effects, whose order would change");
    survey_record_list(&progress, elements);
}
