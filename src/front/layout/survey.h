/* What the worker gathers for `tenure layout` from the files that it parses. */
#ifndef TENURE_FRONT_LAYOUT_SURVEY_H
#define TENURE_FRONT_LAYOUT_SURVEY_H

#include <clang-c/Index.h>
#include <jansson.h>

#include "layout/facts.h"
#include "layout/model.h"
#include "layout/traces.h"

typedef struct {
    Catalog *catalog;
    json_t *facts;       /* NULL unless the uses of structs are asked for */
    json_t *definitions; /* with facts: where each struct and each of its fields is written */
    json_t *typedefs;    /* without facts: pairs of a record's name and a typedef of it */
    GHashTable *told;    /* keeps a header's facts from being told once for each includer */
    const char *folder;  /* of the file at hand: relative paths start here */
    GHashTable *paths;   /* of the file at hand: absolute, by CXFile */
    GArray *traces;      /* with facts */
    GString *texts;      /* that the traces refer to */
    Hashes *traced;      /* as `told`, for traces and their texts */
    GArray *expansions;  /* the cursors of the macros that the file at hand uses */
    Hashes spelled;      /* the places in it that some cursor stands for */
    Hashes spent_sizes;  /* its `sizeof` expressions whose value goes no further */
    CXTranslationUnit unit;
    bool is_c89;
} Survey;

/* Where a cursor's text is; for one that a macro made, where the macro is used. */
typedef struct {
    const char *file;
    unsigned offset, line;
} Site;

/* survey.c */
void survey_unit(Survey *survey, CXTranslationUnit unit, const char *folder);
Site site_at(Survey *survey, CXSourceLocation location);
Site site_of(Survey *survey, CXCursor cursor);
const char *keep_string(Survey *survey, CXString string);
const char *spelling_of(Survey *survey, CXCursor cursor);
void tell(Survey *survey, FactKind kind, const char *type, const char *detail, Site site);
void tell_range(Survey *survey, FactKind kind, const char *type, CXSourceRange range);
void tell_trace(Survey *survey, Trace row);

/* records.c */
void survey_record(Survey *survey, CXCursor definition);
void survey_typedef(Survey *survey, CXCursor declaration);
/* The layout as JSON, or NULL if this worker has told it before. */
json_t *type_if_new(Survey *survey, const Layout *layout);
GArray *fields_of(CXType record);
/* The type under any typedefs, arrays and `_Atomic`. */
CXType element_of(CXType type);
/* The name of the struct or union that element_of gives, or NULL if it gives something else. */
const char *record_name(Survey *survey, CXType type);

/* uses.c */
void survey_use(Survey *survey, CXCursor cursor, CXCursor parent);

/* unparsed.c. The first sees every cursor, and the second then tells what none stands for. */
void survey_note_spelling(Survey *survey, CXCursor cursor, CXCursor parent);
void survey_unparsed(Survey *survey);

/* initialisers.c */
void survey_initialiser(Survey *survey, CXCursor list);
/* Whether the value is only the first scalar of an aggregate, whose braces were left out. */
bool elides_braces(CXType target, CXCursor value);
bool is_designated(CXCursor element);

/* cursors.c */
GArray *children_of(CXCursor cursor);
CXCursor last_child_of(CXCursor cursor);
bool is_conversion(CXCursor cursor);
CXCursor under_brackets(CXCursor cursor);
/* The expression under any brackets and casts. */
CXCursor under_casts(CXCursor cursor);
/* The field that `&s.field` or the array `s.field` starts at, or the null cursor. */
CXCursor member_pointed_at(CXCursor pointer);
/* What a pointer or an array leads to, under any further arrays. Invalid for other types. */
CXType target_of(CXType type);
bool is_va_list(CXType type);
bool is_same_type(CXType a, CXType b);
bool is_known_integer(CXCursor cursor, long long *value);

static inline bool is_from_system(CXCursor cursor) {
    return clang_Location_isInSystemHeader(clang_getCursorLocation(cursor));
}

static inline CXCursor cursor_at(const GArray *cursors, guint index) {
    return index < cursors->len ? g_array_index(cursors, CXCursor, index) : clang_getNullCursor();
}

static inline CXType type_of(CXCursor cursor) {
    return clang_getCanonicalType(clang_getCursorType(cursor));
}

static inline CXType owner_of(CXCursor field) {
    return type_of(clang_getCursorSemanticParent(field));
}

static inline bool is_array(CXType canonical) {
    return canonical.kind == CXType_ConstantArray || canonical.kind == CXType_IncompleteArray ||
           canonical.kind == CXType_VariableArray;
}

static inline bool is_byte(CXType canonical) {
    return canonical.kind == CXType_Char_S || canonical.kind == CXType_Char_U ||
           canonical.kind == CXType_SChar || canonical.kind == CXType_UChar;
}

#endif
