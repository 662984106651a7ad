/* Finds the initialisers that rely on the order of fields, and the field that each value is for.
 * One that a designator cannot simply be written before is a hazard instead.
 */
#include <string.h>

#include "front/layout/survey.h"

static bool is_designated(CXCursor element) {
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

/* Whether the value is only the first scalar of an aggregate, whose braces were left out. */
static bool elides_braces(CXType target, CXCursor value) {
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
    for (const char *at = text + start; (at = memchr(at, '\n', text + end - at)); at++)
        if (at[1 + strspn(at + 1, " \t")] == '#')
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
    survey_record_list(&progress, elements);
}
