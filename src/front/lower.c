/* A unit starts from what its source defines. Whatever that names is lowered in turn, so a header's
 * `static` functions cost nothing in the files that do not use them. */
#include "front/lower.h"

#include <string.h>

#include "front/damage.h"
#include "front/elision.h"
#include "front/initialisers.h"
#include "front/spans.h"
#include "front/statements.h"
#include "front/symbols.h"
#include "front/types.h"
#include "ir/fingerprints.h"
#include "ir/pack.h"

static bool is_wanted_whole(CXFile file, CXTranslationUnit tu, const Source *source) {
    for (char **flag = source->flags; *flag; flag++)
        if (g_str_has_prefix(*flag, FLAG_WHOLE_HEADER) &&
            clang_File_isEqual(file, clang_getFile(tu, *flag + strlen(FLAG_WHOLE_HEADER))))
            return true;
    return false;
}

typedef struct {
    Builder *builder;
    const Source *source;
    bool names_headers;
} Search;

static Search search_for(Builder *builder, const Source *source) {
    return (Search){builder, source, source_names_headers(source)};
}

static bool is_in_header(CXCursor cursor, const Search *search) {
    CXFile file;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, NULL, NULL, NULL);
    CXString name = clang_getFileName(file);
    const char *path = clang_getCString(name);
    bool is_header =
        !path || (g_str_has_suffix(path, ".h") && !g_str_equal(path, search->source->path));
    clang_disposeString(name);
    return is_header &&
           !(search->names_headers &&
             is_wanted_whole(file, clang_Cursor_getTranslationUnit(cursor), search->source));
}

static bool is_root(CXCursor cursor, const Search *search) {
    if (cursor.kind == CXCursor_FunctionDecl
            ? !clang_isCursorDefinition(cursor)
            : cursor.kind != CXCursor_VarDecl || (clang_Cursor_hasVarDeclExternalStorage(cursor) &&
                                                  !clang_isCursorDefinition(cursor)))
        return false;
    /* A global `register` variable only gives a register a name. */
    if (clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)) ||
        clang_Cursor_getStorageClass(cursor) == CX_SC_Register)
        return false;
    bool is_for_others = clang_getCursorLinkage(cursor) == CXLinkage_External &&
                         !clang_Cursor_isFunctionInlined(cursor);
    return is_for_others || !is_in_header(cursor, search);
}

static enum CXChildVisitResult add_root(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                        CXClientData data) {
    Search *search = data;
    if (is_root(cursor, search))
        lower_symbol(search->builder, cursor);
    return CXChildVisit_Continue;
}

static void lower_definition(Builder *builder, CXCursor definition, const char *flaw) {
    if (definition.kind == CXCursor_FunctionDecl) {
        lower_function_body(builder, definition, flaw);
        return;
    }
    CXCursor initialiser = clang_Cursor_getVarDeclInitializer(definition);
    if (clang_Cursor_isNull(initialiser))
        return;
    Node *root = syntax_root(builder, initialiser);
    initialise_symbol(builder, lower_symbol(builder, definition), root);
    obstack_free(&builder->nodes, root);
}

GBytes *lower_unit(CXTranslationUnit tu, const Source *source, bool has_substitutes, Lacks *lacks) {
    Builder builder;
    builder_open(&builder, tu);
    builder.has_substitutes = has_substitutes;
    StringId file = intern(&builder, source->path);
    Search search = search_for(&builder, source);
    clang_visitChildren(clang_getTranslationUnitCursor(tu), add_root, &search);

    g_autoptr(GArray) damage = damage_find(tu);
    for (guint i = 0; i < builder.definitions->len; i++) {
        CXCursor definition = *ROW(builder.definitions, CXCursor, i);
        lower_definition(&builder, definition, damage_to(damage, definition));
    }
    for (TypeId type = {1}; builder.has_annotations && type.index < builder.types->len;
         type.index++)
        list_members(&builder, type);

    Unit unit = builder_view(&builder);
    set_fingerprints(&unit, (Body *)builder.bodies->data);
    unit.file = file;
    for (char **flag = source->flags; *flag; flag++)
        unit.is_kernel |= g_str_has_suffix(*flag, "__KERNEL__") && !g_str_has_prefix(*flag, "-U");
    GBytes *packed = unit_pack(&unit);
    *lacks = (Lacks){builder.lacks_declaration, elision_has_harmed(builder.definitions)};
    builder_close(&builder);
    return packed;
}

static enum CXChildVisitResult find_root(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                         CXClientData search) {
    return is_root(cursor, search) ? CXChildVisit_Break : CXChildVisit_Continue;
}

bool defines_anything(CXTranslationUnit tu, const Source *source) {
    Search search = search_for(NULL, source);
    return clang_visitChildren(clang_getTranslationUnitCursor(tu), find_root, &search);
}
