/* Reads type expressions into terms. What cannot be known becomes a term that says why. */
#include "layout/rust/crate.h"

enum { NAME_LIMIT = 400 };

static Term *find_or_add(Crate *crate, uint64_t key, Term term, bool *is_new) {
    Term *known = hashes_get(&crate->terms, key);
    *is_new = !known;
    if (!known) {
        known = catalog_allocate(crate->catalog, 1, sizeof *known);
        *known = term;
        hashes_put(&crate->terms, key, known);
    }
    return known;
}

static void append_list(GString *name, const char *brackets, Term **terms, uint32_t count) {
    g_string_append_c(name, brackets[0]);
    for (uint32_t i = 0; i < count; i++)
        g_string_append_printf(name, "%s%s", i ? ", " : "", terms[i]->name);
    g_string_append(name, count == 1 && *brackets == '(' ? ",)" : brackets + 1);
}

static const char *spell(Crate *crate, const Term *term) {
    g_autoptr(GString) name = g_string_new(term->item ? term->item->path : "");
    Term **arguments = term->arguments;
    if (term->kind == TERM_TUPLE || (term->item && term->argument_count))
        append_list(name, term->item ? "<>" : "()", arguments, term->argument_count);
    else if (term->kind == TERM_ARRAY)
        g_string_printf(name, "[%s; %s]", arguments[0]->name, arguments[1]->name);
    else if (term->kind == TERM_SLICE)
        g_string_printf(name, "[%s]", arguments[0]->name);
    else if (!term->item)
        g_string_printf(name, "%s%s", term->kind == TERM_REFERENCE ? "&" : "*", arguments[0]->name);
    if (name->len > NAME_LIMIT)
        g_string_append(g_string_truncate(name, NAME_LIMIT), "...");
    return catalog_text(crate->catalog, name->str);
}

Term *term_make(Crate *crate, TermKind kind, const Item *item, Term **arguments, uint32_t count) {
    uint64_t key = hash_mix(kind, (uintptr_t)item);
    for (uint32_t i = 0; i < count; i++)
        key = hash_mix(key, (uintptr_t)arguments[i]);
    bool is_new;
    Term *term = find_or_add(crate, key, (Term){.kind = kind, .item = item}, &is_new);
    if (is_new) {
        term->argument_count = count;
        term->arguments = catalog_allocate(crate->catalog, count, sizeof *arguments);
        for (uint32_t i = 0; i < count; i++)
            term->arguments[i] = arguments[i];
        term->name = spell(crate, term);
    }
    return term;
}

static Term *term_by_name(Crate *crate, TermKind kind, const char *name) {
    uint64_t key = hash_mix(kind, 1);
    for (const char *at = name; *at; at++)
        key = hash_mix(key, *at);
    bool is_new;
    Term *term = find_or_add(crate, key, (Term){.kind = kind}, &is_new);
    if (is_new)
        term->name = catalog_text(crate->catalog, name);
    return term;
}

Term *term_unknown(Crate *crate, const char *name, const char *fault) {
    Term *term = catalog_allocate(crate->catalog, 1, sizeof *term);
    term->name = catalog_text(crate->catalog, name);
    term->fault = catalog_format(crate->catalog, "`%s` %s", name, fault);
    return term;
}

Term *term_value(Crate *crate, Integer128 value) {
    bool is_new;
    uint64_t key = hash_mix(hash_mix(TERM_VALUE, value), (Bits128)value >> 64);
    Term *term = find_or_add(crate, key, (Term){.kind = TERM_VALUE, .value = value}, &is_new);
    if (is_new)
        term->name = catalog_format(crate->catalog, "%" G_GINT64_FORMAT, (int64_t)value);
    return term;
}

/* NULL if no primitive type has this name. `fn` stands for every function pointer. */
Term *term_scalar(Crate *crate, const char *name) {
    static const struct {
        const char *name;
        uint8_t size;
        uint32_t last_valid;
    } others[] = {{"bool", 1, 1}, {"char", 4, 0x10ffff}, {"f16", 2, 0},
                  {"f32", 4, 0},  {"f64", 8, 0},         {"f128", 16, 0}};
    if (!strcmp(name, "str"))
        return term_by_name(crate, TERM_SLICE, name);
    Shape shape = {.size = rust_integer_size(name, crate->target), .uninhabited = *name == '!'};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        if (strcmp(name, others[i].name) != 0)
            continue;
        shape.size = others[i].size;
        if (others[i].last_valid)
            shape.niche = (Niche){0, others[i].last_valid, 0, shape.size};
    }
    if (!strcmp(name, "fn")) {
        shape.size = crate->target->pointer_size;
        shape.niche = (Niche){1, all_ones(shape.size), 0, shape.size};
    }
    if (!shape.size && !shape.uninhabited)
        return NULL;
    shape.align = MAX(1, target_integer_align(crate->target, shape.size));
    Term *term = term_by_name(crate, TERM_SCALAR, name);
    term->type.shape = shape;
    return term;
}

const Item *scope_module(const Scope *scope) {
    return scope->item->kind == ITEM_MODULE ? scope->item : scope->item->module;
}

Term *scope_argument(const Scope *scope, const char *name) {
    for (uint32_t i = 0; i < scope->item->parameter_count; i++)
        if (!strcmp(scope->item->parameters[i].name, name))
            return scope->arguments[i];
    return NULL;
}

static Term *parse_argument(const Scope *scope, const Token *token, const Parameter *parameter) {
    return parameter->is_constant ? parse_constant(scope, &token, NULL) : parse_type(scope, &token);
}

/* `list` is the token after `<`, or NULL. */
static Term *instantiate(const Scope *scope, const Item *item, const Token *list) {
    g_autofree Term **arguments = g_new0(Term *, item->parameter_count + 1);
    Scope inside = {scope->crate, item, arguments};
    uint32_t count = 0;
    for (; list && !token_is(list, ">") && !token_ends_group(list); token_take(&list, ",")) {
        if (list->kind != TOKEN_LIFETIME) {
            if (count == item->parameter_count)
                return term_unknown(scope->crate, item->path, "is given too many arguments");
            arguments[count] = parse_argument(scope, list, &item->parameters[count]);
            count++;
        }
        list = token_find(list, ",");
    }
    for (; count < item->parameter_count; count++) {
        const Parameter *parameter = &item->parameters[count];
        if (!parameter->fallback)
            return term_unknown(scope->crate, item->path, "is given too few arguments");
        arguments[count] = parse_argument(&inside, parameter->fallback, parameter);
    }
    Term *term = term_make(scope->crate, TERM_NAMED, item, arguments, count);
    const Token *body = item->body;
    if (item->kind == ITEM_ALIAS && !term->expansion)
        term->expansion = parse_type(&inside, &body);
    return term->expansion ? term->expansion : term;
}

static Term *parse_path(const Scope *scope, const Token **token) {
    Crate *crate = scope->crate;
    g_autoptr(GPtrArray) path = g_ptr_array_new_null_terminated(4, NULL, true);
    const Token *list = NULL;
    token_take(token, "::");
    while ((*token)->kind == TOKEN_WORD) {
        g_ptr_array_add(path, (char *)(*token)++->text);
        bool goes_on = token_take(token, "::");
        if (token_take(token, "<")) {
            list = *token;
            *token = token_find(list, "");
            token_take(token, ">");
            goes_on = token_take(token, "::");
        }
        if (!goes_on)
            break;
    }
    if (!path->len)
        return term_unknown(crate, (*token)->text,
                            token_is(*token, "<") ? "starts an associated type, which needs a build"
                                                  : "does not start a type");
    const char *first = path->pdata[0], *last = path->pdata[path->len - 1];
    if (token_is(*token, "!"))
        return term_unknown(crate, last, "is a macro, which needs a build");
    if (path->len == 1 && !strcmp(first, "Self") && scope->item->kind != ITEM_MODULE)
        return term_make(crate, TERM_NAMED, scope->item, scope->arguments,
                         scope->item->parameter_count);
    if (path->len == 1 && scope_argument(scope, first))
        return scope_argument(scope, first);
    const Item *item = resolve_path(crate, scope_module(scope), (const char **)path->pdata);
    if (item && item->kind != ITEM_MODULE && item->kind != ITEM_CONSTANT)
        return instantiate(scope, item, list);
    if (path->len == 1 && term_scalar(crate, first))
        return term_scalar(crate, first);
    g_autofree char *name = g_strjoinv("::", (char **)path->pdata);
    return term_unknown(crate, name,
                        "is not a type that is known: it is not declared just once in this crate, "
                        "or not imported, or from another crate");
}

static Term *parse_tuple(const Scope *scope, const Token *token) {
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    bool has_comma = false;
    while (!token_ends_group(token) && !token_is(token, ">")) {
        const Token *start = token;
        g_ptr_array_add(members, parse_type(scope, &start));
        token = token_find(token, ",");
        has_comma |= token_take(&token, ",");
    }
    if (members->len == 1 && !has_comma)
        return members->pdata[0];
    return term_make(scope->crate, TERM_TUPLE, NULL, (Term **)members->pdata, members->len);
}

static Term *parse_array(const Scope *scope, const Token *token) {
    const Token *length = token_find(token, ";");
    Term *parts[2] = {parse_type(scope, &token), NULL};
    if (token_take(&length, ";"))
        parts[1] = parse_constant(scope, &length, "usize");
    if (parts[1] && !parts[1]->fault && !token_ends_group(length))
        parts[1] = term_unknown(scope->crate, length->text, "in an array's length needs a build");
    return term_make(scope->crate, parts[1] ? TERM_ARRAY : TERM_SLICE, NULL, parts,
                     parts[1] ? 2 : 1);
}

static Term *parse_unguarded(const Scope *scope, const Token **token) {
    Crate *crate = scope->crate;
    const Token *first = *token;
    if (token_is(first, "(") || token_is(first, "[")) {
        *token += first->span;
        return (*first->text == '(' ? parse_tuple : parse_array)(scope, first + 1);
    }
    if (token_take(token, "&") || token_take(token, "*")) {
        *token += (*token)->kind == TOKEN_LIFETIME;
        *token += token_is(*token, "mut") || token_is(*token, "const");
        Term *target = parse_type(scope, token);
        return term_make(crate, *first->text == '&' ? TERM_REFERENCE : TERM_RAW_POINTER, NULL,
                         &target, 1);
    }
    if (token_take(token, "!"))
        return term_scalar(crate, "!");
    bool is_function = token_is(first, "fn") || token_is(first, "unsafe") ||
                       token_is(first, "extern") || token_is(first, "for");
    if (!is_function && !token_is(first, "dyn"))
        return parse_path(scope, token);
    *token = token_find(first, ",;=");
    if (is_function)
        return term_scalar(crate, "fn");
    const Token *trait = first + 1;
    while (token_is(trait + 1, "::") && trait[2].kind == TOKEN_WORD)
        trait += 2;
    g_autofree char *name = g_strconcat("dyn ", trait->text, NULL);
    return term_by_name(crate, TERM_TRAIT_OBJECT, name);
}

Term *parse_type(const Scope *scope, const Token **token) {
    Crate *crate = scope->crate;
    if (crate->depth >= RUST_NESTING_LIMIT)
        return term_unknown(crate, (*token)->text, "is defined by itself, or nests too deeply");
    crate->depth++;
    Term *term = parse_unguarded(scope, token);
    crate->depth--;
    return term;
}
