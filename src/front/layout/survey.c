/* Walks a parsed file, and sends each declaration and expression to the part that cares for it. */
#include "front/layout/survey.h"

#include "base/paths.h"
#include "front/layout/carriers.h"

const char *keep_string(Survey *survey, CXString string) {
    const char *text = clang_getCString(string);
    const char *kept = catalog_text(survey->catalog, text ? text : "");
    clang_disposeString(string);
    return kept;
}

const char *spelling_of(Survey *survey, CXCursor cursor) {
    return keep_string(survey, clang_getCursorSpelling(cursor));
}

static const char *path_of(Survey *survey, CXFile file) {
    char *path = file ? g_hash_table_lookup(survey->paths, file) : "";
    if (!path) {
        g_autofree char *joined =
            g_canonicalize_filename(keep_string(survey, clang_getFileName(file)), survey->folder);
        g_autofree char *resolved = path_resolve(joined);
        path = (char *)catalog_text(survey->catalog, resolved);
        g_hash_table_insert(survey->paths, file, path);
    }
    return path;
}

Site site_at(Survey *survey, CXSourceLocation location) {
    CXFile file;
    Site site;
    clang_getExpansionLocation(location, &file, &site.line, NULL, &site.offset);
    site.file = path_of(survey, file);
    return site;
}

Site site_of(Survey *survey, CXCursor cursor) {
    return site_at(survey, clang_getRangeStart(clang_getCursorExtent(cursor)));
}

/* For most kinds one place is proof enough. */
void tell(Survey *survey, FactKind kind, const char *type, const char *detail, Site site) {
    if (!survey->facts || !type)
        return;
    bool is_placed = kind >= FACT_POSITIONAL;
    char *key = g_strdup_printf("%d %s %s %s %u", kind, type, detail, is_placed ? site.file : "",
                                is_placed ? site.offset : 0);
    if (g_hash_table_add(survey->told, key))
        json_array_append_new(survey->facts,
                              json_pack("[isssII]", kind, type, detail, site.file,
                                        (json_int_t)site.offset, (json_int_t)site.line));
}

void tell_range(Survey *survey, FactKind kind, const char *type, CXSourceRange range) {
    g_autofree char *end = g_strdup_printf("%u", site_at(survey, clang_getRangeEnd(range)).offset);
    tell(survey, kind, type, end, site_at(survey, clang_getRangeStart(range)));
}

void tell_trace(Survey *survey, Trace row) {
    if (!hashes_seen(survey->traced, XXH3_64bits(&row, sizeof row)))
        g_array_append_val(survey->traces, row);
}

/* The end of a declarator counts too, since `#if` may hide the initialiser after it. */
static void tell_initialiser(Survey *survey, CXCursor cursor, CXCursor parent) {
    CXSourceRange extent = clang_getCursorExtent(cursor);
    if (cursor.kind == CXCursor_VarDecl && clang_Cursor_hasVarDeclGlobalStorage(cursor))
        tell_range(survey, FACT_DECLARATION, record_name(survey, type_of(cursor)), extent);
    if (cursor.kind == CXCursor_VarDecl)
        extent = clang_getRange(clang_getRangeEnd(extent), clang_getRangeEnd(extent));
    if (parent.kind != CXCursor_InitListExpr)
        tell_range(survey, FACT_INITIALISER, record_name(survey, type_of(cursor)), extent);
}

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent, CXClientData data) {
    Survey *survey = data;
    enum CXCursorKind kind = clang_getCursorKind(cursor);
    bool is_foreign = clang_isDeclaration(kind) && is_from_system(cursor);
    /* The system's types are listed only when they are asked for by name. */
    if (is_foreign && (!survey->catalog->patterns || survey->facts))
        return CXChildVisit_Continue;
    if (survey->facts)
        survey_note_spelling(survey, cursor, parent);
    if (survey->facts && (kind == CXCursor_InitListExpr || kind == CXCursor_VarDecl))
        tell_initialiser(survey, cursor, parent);
    if ((kind == CXCursor_StructDecl || kind == CXCursor_UnionDecl) &&
        clang_isCursorDefinition(cursor)) {
        /* A definition is met again under each declarator that uses it. */
        if (parent.kind == CXCursor_FieldDecl || parent.kind == CXCursor_TypedefDecl ||
            parent.kind == CXCursor_VarDecl)
            return CXChildVisit_Continue;
        survey_record(survey, cursor);
    } else if (kind == CXCursor_TypedefDecl) {
        survey_typedef(survey, cursor);
    } else if (survey->facts && kind == CXCursor_InitListExpr) {
        survey_initialiser(survey, cursor);
    } else if (survey->facts) {
        survey_use(survey, cursor, parent);
    }
    return CXChildVisit_Recurse;
}

void survey_unit(Survey *survey, CXTranslationUnit unit, const char *folder) {
    survey->unit = unit;
    survey->folder = folder;
    survey->paths = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) expansions = survey->expansions = g_array_new(false, false, sizeof(CXCursor));
    clang_visitChildren(clang_getTranslationUnitCursor(unit), visit, survey);
    if (survey->facts) {
        survey_unparsed(survey);
        trace_unit(survey);
    }
    hashes_clear(&survey->spelled);
    hashes_clear(&survey->spent_sizes);
    g_clear_pointer(&survey->paths, g_hash_table_unref);
}
