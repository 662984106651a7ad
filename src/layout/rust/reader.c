/* Lists the types that a Rust file declares. */
#include "layout/readers/readers.h"
#include "layout/rust/crate.h"

extern const char embedded_library_rs[];

static void list_term(Crate *crate, Term *term, const char *name, const Item *item) {
    if (term_lay_out(crate, term)->fault) {
        catalog_skip(crate->catalog, name, term->fault, true);
        return;
    }
    Layout type = term->type;
    type.name = name;
    type.file = item ? item->file : NULL;
    type.line = item ? item->line : 0;
    type.language = LANGUAGE_RUST;

    if (term->kind == TERM_SCALAR || term->kind == TERM_ARRAY) {
        LayoutField whole = {.name = "", .type_name = term->name, .shape = type.shape};
        whole.align = type.shape.align;
        type.fields = catalog_fields(crate->catalog, &whole, 1);
    }
    catalog_add(crate->catalog, &type);
}

/* A name that is asked for and is not declared may be a type expression, such as `Option<Node>`. */
static void list_expression(Crate *crate, const char *text) {
    const Token *token = rust_tokenize(crate->catalog, "--type", text, NULL);
    if (!token)
        return;
    bool is_plain = !strpbrk(text, "<([&");
    Term *term = parse_type(&(Scope){crate, crate->root, NULL}, &token);
    if (token->kind == TOKEN_END && !(is_plain && term->fault))
        list_term(crate, term, catalog_text(crate->catalog, text), NULL);
}

static void list_item(Crate *crate, const Item *item) {
    Scope scope = {crate, item, NULL};
    const Token *body = item->body;
    if (item->parameter_count)
        catalog_skip(
            crate->catalog, item->path,
            catalog_format(crate->catalog, "it is generic; ask for --type '%s<...>'", item->path),
            false);
    else if (item->kind == ITEM_ALIAS)
        list_term(crate, parse_type(&scope, &body), item->path, item);
    else
        list_term(crate, term_make(crate, TERM_NAMED, item, NULL, 0), item->path, item);
}

static void list_crate(Crate *crate) {
    g_autoptr(GHashTable) answered = g_hash_table_new(NULL, NULL);
    char **patterns = crate->catalog->patterns;
    for (guint i = 0; i < crate->items->len; i++) {
        const Item *item = crate->items->pdata[i];
        if (item->is_library || item->kind < ITEM_STRUCT || item->kind > ITEM_ALIAS ||
            !catalog_wants(crate->catalog, item->path))
            continue;
        list_item(crate, item);
        for (char **pattern = patterns; pattern && *pattern; pattern++)
            if (name_matches(*pattern, item->path))
                g_hash_table_add(answered, *pattern);
    }
    for (char **pattern = patterns; pattern && *pattern; pattern++)
        if (!g_hash_table_contains(answered, *pattern))
            list_expression(crate, *pattern);
}

/* A file that lies below a crate's root is one of its modules. */
static bool is_crate_root(const char *path) {
    static const char *const signs[] = {"lib.rs", "main.rs", "mod.rs", "../lib.rs", "../main.rs"};
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *folder = g_path_get_dirname(path);
    if (!strcmp(name, "lib.rs") || !strcmp(name, "main.rs"))
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        g_autofree char *sign = g_build_filename(folder, signs[i], NULL);
        if (g_file_test(sign, G_FILE_TEST_EXISTS))
            return false;
    }
    return true;
}

bool read_rust(Catalog *catalog, const char *path, const Target *target, GError **error) {
    Crate crate = {.catalog = catalog, .target = target, .items = g_ptr_array_new()};
    crate.root_is_crate = is_crate_root(path);
    crate.library = crate_add_module(&crate, NULL, "std");
    crate.library->is_library = true;
    crate.root = crate_add_module(&crate, NULL, "crate");
    g_autofree char *library =
        g_strdup_printf("%s type c_long = i%d; type c_ulong = u%d;", embedded_library_rs,
                        target->c_long_size * 8, target->c_long_size * 8);
    bool owns_folder = crate.root_is_crate || g_str_has_suffix(path, "mod.rs");
    bool succeeded = crate_read_text(&crate, crate.library, library, error) &&
                     crate_read_file(&crate, crate.root, path, owns_folder, error);
    if (succeeded)
        list_crate(&crate);
    for (guint i = 0; i < crate.items->len; i++) {
        Item *item = crate.items->pdata[i];
        g_clear_pointer(&item->members, g_hash_table_unref);
        g_clear_pointer(&item->globs, g_ptr_array_unref);
    }
    g_ptr_array_unref(crate.items);
    hashes_clear(&crate.terms);
    return succeeded;
}
