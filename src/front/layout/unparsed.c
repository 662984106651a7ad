/* Finds the text of a parsed file that the parser did not see, or saw in only one of its meanings:
 * what `#if` left out, the arguments that a macro dropped, the uses of a macro that another
 * configuration defines otherwise, and assembly.
 */
#include "base/c_tokens.h"
#include "front/layout/survey.h"

typedef struct {
    unsigned offset;
    int step; /* 1 where a range that was left out starts, and -1 where it ends */
} Boundary;

typedef struct {
    int inclusions;
    GArray *boundaries;
} Inclusions;

static Key key_of_place(CXFile file, unsigned offset) {
    return hash_mix((uintptr_t)file, offset);
}

void survey_note_spelling(Survey *survey, CXCursor cursor, CXCursor parent) {
    CXFile file;
    unsigned offset;
    /* An attribute can name another variable, as `alias` does. */
    if (cursor.kind == CXCursor_AsmStmt ||
        (clang_isAttribute(cursor.kind) && parent.kind == CXCursor_VarDecl) ||
        (cursor.kind == CXCursor_UnexposedDecl && !*spelling_of(survey, cursor)))
        tell_range(survey, FACT_ASSEMBLY, "", clang_getCursorExtent(cursor));
    if (cursor.kind == CXCursor_MacroExpansion && !is_from_system(cursor))
        g_array_append_val(survey->expansions, cursor);
    if (!clang_isDeclaration(cursor.kind) && !clang_isReference(cursor.kind) &&
        cursor.kind != CXCursor_DeclRefExpr && cursor.kind != CXCursor_MemberRefExpr &&
        cursor.kind != CXCursor_MacroExpansion)
        return;
    clang_getFileLocation(clang_getCursorLocation(cursor), &file, NULL, NULL, &offset);
    hashes_seen(&survey->spelled, key_of_place(file, offset));
}

static void count_inclusion(CXFile file, CXSourceLocation *stack G_GNUC_UNUSED,
                            unsigned depth G_GNUC_UNUSED, CXClientData files) {
    Inclusions *inclusions = g_hash_table_lookup(files, file);
    if (!inclusions) {
        inclusions = g_new(Inclusions, 1);
        *inclusions = (Inclusions){0, g_array_new(false, false, sizeof(Boundary))};
        g_hash_table_insert(files, file, inclusions);
    }
    inclusions->inclusions++;
}

static void free_inclusions(void *inclusions) {
    g_array_unref(((Inclusions *)inclusions)->boundaries);
    g_free(inclusions);
}

static void add_boundary(GHashTable *files, CXSourceLocation location, int step) {
    CXFile file;
    Boundary boundary = {.step = step};
    clang_getExpansionLocation(location, &file, NULL, NULL, &boundary.offset);
    Inclusions *inclusions = g_hash_table_lookup(files, file);
    if (inclusions)
        g_array_append_val(inclusions->boundaries, boundary);
}

static int by_offset(const void *left, const void *right) {
    const Boundary *a = left, *b = right;
    return a->offset != b->offset ? (a->offset > b->offset) - (a->offset < b->offset)
                                  : a->step - b->step;
}

static void note_macros(GHashTable *redefined, const char *start, size_t length) {
    g_autofree char *text = g_strndup(start, length);
    for (CToken token = c_token_first(text); token.kind; token = c_token_next(token)) {
        if (!c_token_starts_directive(token, "define"))
            continue;
        CToken name = c_token_next(c_token_next(token)), body = c_token_next(name);
        if (name.start[name.length] == '(') {
            while (!body.starts_line && *body.start != ')')
                body = c_token_next(body);
            body = c_token_next(body);
        }
        /* One that stands for a single word or number is a setting, unless it is called. */
        bool is_code = !body.starts_line && !c_token_next(body).starts_line;
        g_autofree char *key =
            g_strdup_printf("%.*s%s", (int)name.length, name.start, is_code ? "" : "(");
        if (!body.starts_line)
            g_hash_table_add(redefined, g_steal_pointer(&key));
    }
}

/* A file that is included twice has left out only what both inclusions did. */
static void tell_file(Survey *survey, CXFile file, Inclusions *inclusions, GHashTable *redefined) {
    CXSourceLocation top = clang_getLocationForOffset(survey->unit, file, 0);
    size_t size;
    const char *text = clang_getFileContents(survey->unit, file, &size);
    if (clang_Location_isInSystemHeader(top) || !text)
        return;
    g_array_sort(inclusions->boundaries, by_offset);
    g_autoptr(GString) ranges = g_string_new(NULL);
    int depth = 0;
    for (guint i = 0, start = 0; i < inclusions->boundaries->len; i++) {
        Boundary boundary = g_array_index(inclusions->boundaries, Boundary, i);
        bool was_left_out = depth >= inclusions->inclusions;
        depth += boundary.step;
        if (!was_left_out)
            start = boundary.offset;
        if (!was_left_out || depth >= inclusions->inclusions || boundary.offset > size)
            continue;
        g_string_append_printf(ranges, "%u %u ", start, boundary.offset);
        note_macros(redefined, text + start, boundary.offset - start);
    }
    tell(survey, FACT_FILE, "", ranges->str, site_at(survey, top));
}

static void tell_expansion(Survey *survey, CXCursor expansion, GHashTable *redefined) {
    CXSourceRange extent = clang_getCursorExtent(expansion);
    CXFile file;
    unsigned start, end;
    size_t size;
    clang_getFileLocation(clang_getRangeStart(extent), &file, NULL, NULL, &start);
    clang_getFileLocation(clang_getRangeEnd(extent), NULL, NULL, NULL, &end);
    const char *contents = file ? clang_getFileContents(survey->unit, file, &size) : NULL;
    if (!contents || start >= end || end > size)
        return;
    const char *name = spelling_of(survey, expansion);
    g_autofree char *called = g_strconcat(name, "(", NULL);
    if (g_hash_table_contains(redefined, name) ||
        (g_hash_table_contains(redefined, called) &&
         contents[end + strspn(contents + end, " ")] == '(')) {
        tell_range(survey, FACT_REDEFINED, "", extent);
        return;
    }
    if (contents[end - 1] != ')')
        return;
    g_autofree char *text = g_strndup(contents + start, end - start);
    for (CToken token = c_token_first(text); token.kind; token = c_token_next(token)) {
        Site site = site_of(survey, expansion);
        site.offset = start + (unsigned)(token.start - text);
        if (token.kind == C_WORD && !hashes_get(&survey->spelled, key_of_place(file, site.offset)))
            tell(survey, FACT_DROPPED, "", "", site);
    }
}

void survey_unparsed(Survey *survey) {
    g_autoptr(GHashTable) files = g_hash_table_new_full(NULL, NULL, NULL, free_inclusions);
    g_autoptr(GHashTable) redefined = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    clang_getInclusions(survey->unit, count_inclusion, files);
    CXSourceRangeList *skipped = clang_getAllSkippedRanges(survey->unit);
    for (unsigned i = 0; i < skipped->count; i++) {
        add_boundary(files, clang_getRangeStart(skipped->ranges[i]), 1);
        add_boundary(files, clang_getRangeEnd(skipped->ranges[i]), -1);
    }
    clang_disposeSourceRangeList(skipped);
    GHashTableIter all;
    g_hash_table_iter_init(&all, files);
    for (void *file, *inclusions; g_hash_table_iter_next(&all, &file, &inclusions);)
        tell_file(survey, file, inclusions, redefined);
    for (guint i = 0; i < survey->expansions->len; i++)
        tell_expansion(survey, cursor_at(survey->expansions, i), redefined);
}
