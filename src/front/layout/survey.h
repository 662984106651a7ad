/* What the worker gathers for `tenure layout` from the files that it parses. */
#ifndef TENURE_FRONT_LAYOUT_SURVEY_H
#define TENURE_FRONT_LAYOUT_SURVEY_H

#include <clang-c/Index.h>
#include <jansson.h>

#include "layout/facts.h"
#include "layout/model.h"

typedef struct {
    Catalog *catalog;
    json_t *facts;       /* NULL unless the uses of structs are asked for */
    json_t *definitions; /* with facts: where each struct and each of its fields is written */
    GHashTable *told;    /* keeps a header's facts from being told once for each includer */
    const char *folder;  /* of the file at hand: relative paths start here */
    GHashTable *paths;   /* of the file at hand: absolute, by CXFile */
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
/* An array of CXCursor. */
GArray *children_of(CXCursor cursor);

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

/* The expression under any brackets and casts. */
CXCursor under_casts(CXCursor cursor);
/* What a pointer or an array leads to, under any further arrays. Invalid for other types. */
CXType target_of(CXType type);
bool is_known_integer(CXCursor cursor, long long *value);
bool maps_memory(Survey *survey, CXCursor expression);

/* flows.c. Each does nothing unless a `void *` variable is involved. */
void flow_assignment(Survey *survey, CXCursor destination, CXCursor value);
void flow_argument(Survey *survey, CXCursor function, int index, CXCursor argument);
void flow_out(Survey *survey, CXCursor pointer, CXType target);
void flow_is_raw(Survey *survey, CXCursor pointer, const char *reason);

/* initialisers.c */
void survey_initialiser(Survey *survey, CXCursor list);

static inline CXCursor cursor_at(const GArray *cursors, guint index) {
    return index < cursors->len ? g_array_index(cursors, CXCursor, index) : clang_getNullCursor();
}

static inline CXType type_of(CXCursor cursor) {
    return clang_getCanonicalType(clang_getCursorType(cursor));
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
