/* Finds the modules, types, constants and imports of a crate, and steps over all else. */
#include "base/error.h"
#include "layout/rust/crate.h"

/* Where the items being read come from. */
typedef struct {
    Crate *crate;
    Item *module;
    const char *file;
    const char *folder; /* holds the files of its submodules */
    GError **error;
} Source;

static bool read_items(const Source *source, const Token *token);

const Token *skip_attributes(const Token *token) {
    while (token_is(token, "#")) {
        token += 1 + token_is(token + 1, "!");
        token += token->kind == TOKEN_OPEN ? token->span : 0;
    }
    return token;
}

const Token *skip_visibility(const Token *token) {
    if (!token_take(&token, "pub") || !token_is(token, "("))
        return token;
    bool is_restriction =
        token_is(token + 1, "in") ||
        (token->span == 3 && (token_is(token + 1, "crate") || token_is(token + 1, "super") ||
                              token_is(token + 1, "self")));
    return is_restriction ? token + token->span : token;
}

const Token *next_attribute(const Token **attributes, const char *name) {
    while (token_take(attributes, "#")) {
        bool is_inner = token_take(attributes, "!");
        const Token *bracket = *attributes;
        if (bracket->kind != TOKEN_OPEN)
            break;
        *attributes += bracket->span;
        if (!is_inner && token_is(bracket + 1, name))
            return bracket + 2;
    }
    return NULL;
}

/* Only what holds for every ordinary build is decided. Features are not. */
static Condition decide(const Crate *crate, const Token *token, unsigned depth) {
    if (token_is(token, "test") || token_is(token, "doc") || token_is(token, "miri"))
        return CONDITION_FALSE;
    if (token_is(token, "target_pointer_width") && token[2].kind == TOKEN_LITERAL)
        return g_ascii_strtoull(token[2].text + 1, NULL, 10) == crate->target->pointer_size * 8u
                   ? CONDITION_TRUE
                   : CONDITION_FALSE;
    bool is_any = token_is(token, "any"), is_not = token_is(token, "not");
    if (!(is_any || is_not || token_is(token, "all")) || !token_is(token + 1, "(") ||
        depth >= RUST_NESTING_LIMIT)
        return CONDITION_UNKNOWN;
    Condition result = is_any ? CONDITION_FALSE : CONDITION_TRUE;
    for (token += 2; token->kind == TOKEN_WORD; token_take(&token, ",")) {
        Condition part = decide(crate, token, depth + 1);
        result = is_any ? MAX(result, part) : MIN(result, part);
        token = token_find(token, ",");
    }
    return is_not ? CONDITION_TRUE - result : result;
}

Condition condition_of(const Crate *crate, const Token *attributes) {
    Condition result = CONDITION_TRUE;
    for (const Token *found; (found = next_attribute(&attributes, "cfg"));) {
        Condition part = decide(crate, found + 1, 0);
        result = MIN(result, part);
    }
    return result;
}

static Item *new_item(Crate *crate, Item *module, ItemKind kind, const char *name) {
    Item *item = catalog_allocate(crate->catalog, 1, sizeof *item);
    *item = (Item){.kind = kind, .name = name, .path = name, .module = module};
    g_ptr_array_add(crate->items, item);
    if (!module)
        return item;
    item->is_library = module->is_library;
    if (module->module && !item->is_library)
        item->path = catalog_format(crate->catalog, "%s::%s", module->path, name);
    if (!strcmp(name, "*")) {
        g_ptr_array_add(module->globs, item);
        return item;
    }
    Item *earlier = g_hash_table_lookup(module->members, name);
    /* An import of the same name as a declaration brings in a function or a macro. */
    if (earlier && (earlier->kind == ITEM_IMPORT) == (kind == ITEM_IMPORT))
        earlier->is_ambiguous = true;
    else if (!earlier || kind != ITEM_IMPORT)
        g_hash_table_insert(module->members, (char *)name, item);
    return item;
}

Item *crate_add_module(Crate *crate, Item *parent, const char *name) {
    Item *module = new_item(crate, parent, ITEM_MODULE, name);
    module->members = g_hash_table_new(g_str_hash, g_str_equal);
    module->globs = g_ptr_array_new();
    return module;
}

static void add_import(const Source *source, GPtrArray *path, const char *name) {
    Item *import = new_item(source->crate, source->module, ITEM_IMPORT, name);
    import->segments = catalog_allocate(source->crate->catalog, path->len + 1, sizeof(char *));
    for (guint i = 0; i < path->len; i++)
        import->segments[i] = path->pdata[i];
}

static void read_use_tree(const Source *source, const Token *token, GPtrArray *path) {
    guint shared = path->len;
    token_take(&token, "::");
    for (; token->kind == TOKEN_WORD && !token_is(token, "as"); token_take(&token, "::")) {
        if (!token_is(token, "self") || !path->len)
            g_ptr_array_add(path, (char *)token->text);
        token++;
    }
    if (token_is(token, "{") && path->len < RUST_NESTING_LIMIT && !token_is(token + 1, "{")) {
        for (token++; !token_ends_group(token) && !token_is(token, ">"); token_take(&token, ",")) {
            read_use_tree(source, token, path);
            token = token_find(token, ",");
        }
    } else if (path->len) {
        add_import(source, path,
                   token_is(token, "*")    ? "*"
                   : token_is(token, "as") ? token[1].text
                                           : path->pdata[path->len - 1]);
    }
    g_ptr_array_set_size(path, (gint)shared);
}

static bool relaxes_sized(const Token *bounds, const Token *end) {
    for (; bounds < end; bounds += bounds->span)
        if (token_is(bounds, "?"))
            return true;
    return false;
}

static const Token *read_parameters(Catalog *catalog, Item *item, const Token *token) {
    if (!token_take(&token, "<"))
        return token;
    item->parameters =
        catalog_allocate(catalog, (token_find(token, "") - token) / 2 + 1, sizeof(Parameter));
    for (; !token_ends_group(token) && !token_take(&token, ">"); token_take(&token, ",")) {
        token = skip_attributes(token);
        const Token *bounds_end = token_find(token, ",=");
        Parameter parameter = {.is_constant = token_take(&token, "const")};
        parameter.name = token->text;
        parameter.may_be_unsized = relaxes_sized(token, bounds_end);
        parameter.fallback = token_is(bounds_end, "=") ? bounds_end + 1 : NULL;
        if (token->kind == TOKEN_WORD)
            item->parameters[item->parameter_count++] = parameter;
        token = token_find(token, ",");
    }
    return token;
}

static const Token *read_where_clause(Item *item, const Token *token) {
    if (!token_take(&token, "where"))
        return token;
    do {
        const Token *end = token_find(token, ",{;=");
        for (uint32_t i = 0; i < item->parameter_count; i++)
            if (token_is(token, item->parameters[i].name) && relaxes_sized(token, end))
                item->parameters[i].may_be_unsized = true;
        token = end;
    } while (token_take(&token, ","));
    return token;
}

static void read_declaration(const Source *source, ItemKind kind, const Token *attributes,
                             const Token *name) {
    Item *item = new_item(source->crate, source->module, kind, name->text);
    item->attributes = attributes;
    item->file = source->file;
    item->line = name->line;
    item->body = read_where_clause(item, read_parameters(source->crate->catalog, item, name + 1));
    if (token_is(item->body, "("))
        read_where_clause(item, item->body + item->body->span);
    else if (!token_take(&item->body, "="))
        token_take(&item->body, ":");
}

static bool read_module(const Source *source, const Token *attributes, const Token *name) {
    Crate *crate = source->crate;
    Item *module = crate_add_module(crate, source->module, name->text);
    if (crate->depth >= RUST_NESTING_LIMIT)
        return error_set(source->error, "%s:%u: modules nest too deeply, or include themselves",
                         source->file, name->line);
    g_autofree char *folder = g_build_filename(source->folder, name->text, NULL);
    g_autofree char *own_folder = g_path_get_dirname(source->file);
    const Token *stated = next_attribute(&attributes, "path");
    g_autofree char *stated_name = stated ? g_shell_unquote(stated[1].text, NULL) : NULL;
    g_autofree char *plain = stated_name ? g_build_filename(own_folder, stated_name, NULL)
                                         : g_strconcat(folder, ".rs", NULL);
    g_autofree char *nested = g_build_filename(folder, "mod.rs", NULL);
    bool succeeded = true;
    crate->depth++;
    if (token_is(name + 1, "{"))
        succeeded =
            read_items(&(Source){crate, module, source->file, folder, source->error}, name + 2);
    else if (g_file_test(plain, G_FILE_TEST_IS_REGULAR))
        succeeded = crate_read_file(crate, module, plain, stated_name, source->error);
    else if (g_file_test(nested, G_FILE_TEST_IS_REGULAR))
        succeeded = crate_read_file(crate, module, nested, true, source->error);
    else
        catalog_skip(crate->catalog, module->path,
                     catalog_format(crate->catalog, "the module's file %s is missing", plain),
                     true);
    crate->depth--;
    return succeeded;
}

static bool read_item(const Source *source, const Token *attributes, const Token *token) {
    static const struct {
        const char *keyword;
        ItemKind kind;
    } declarations[] = {
        {"struct", ITEM_STRUCT}, {"union", ITEM_UNION},    {"enum", ITEM_ENUM},
        {"type", ITEM_ALIAS},    {"const", ITEM_CONSTANT},
    };
    if (token_is(token, "use")) {
        g_autoptr(GPtrArray) path = g_ptr_array_new();
        read_use_tree(source, token + 1, path);
        return true;
    }
    if (token_ends_group(token) || token[1].kind != TOKEN_WORD)
        return true;
    if (token_is(token, "mod"))
        return read_module(source, attributes, token + 1);
    for (size_t i = 0; i < G_N_ELEMENTS(declarations); i++)
        if (token_is(token, declarations[i].keyword) &&
            (declarations[i].kind != ITEM_CONSTANT || token_is(token + 2, ":")))
            read_declaration(source, declarations[i].kind, attributes, token + 1);
    return true;
}

/* An item ends at a semicolon or a block. Where it goes on after a block, as a constant's value
 * may, the rest is stepped over as one more item. */
static bool read_items(const Source *source, const Token *token) {
    while (!token_ends_group(token)) {
        const Token *attributes = token;
        token = skip_visibility(skip_attributes(token));
        if (condition_of(source->crate, attributes) != CONDITION_FALSE &&
            !read_item(source, attributes, token))
            return false;
        while (!token_ends_group(token) && !token_is(token, ";") && !token_is(token, "{"))
            token += token->span;
        token += token_ends_group(token) ? 0 : token->span;
    }
    return true;
}

bool crate_read_text(Crate *crate, Item *module, const char *text, GError **error) {
    const Token *tokens = rust_tokenize(crate->catalog, module->name, text, error);
    return tokens && read_items(&(Source){crate, module, module->name, ".", error}, tokens);
}

bool crate_read_file(Crate *crate, Item *module, const char *path, bool owns_folder,
                     GError **error) {
    g_autofree char *text = NULL;
    size_t size;
    if (!g_file_get_contents(path, &text, &size, error))
        return false;
    if (strlen(text) != size)
        return error_set(error, "%s has NUL bytes; Rust source must be UTF-8", path);
    const Token *tokens = rust_tokenize(crate->catalog, path, text, error);
    g_autofree char *folder =
        owns_folder ? g_path_get_dirname(path) : g_strndup(path, strlen(path) - strlen(".rs"));
    Source source = {crate, module, catalog_text(crate->catalog, path), folder, error};
    return tokens && read_items(&source, tokens);
}
