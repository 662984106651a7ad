/* Lays terms out: reads the fields of an instance and hands them to the engine. */
#include "layout/rust/crate.h"

#define UNDECIDED "has a `cfg` that only a build can decide"

static const char *blame(Crate *crate, const char *name, const char *fault) {
    return term_unknown(crate, name, fault)->fault;
}

/* Steps to the type of the next field that the build has. Returns NULL after the last. */
static const Token *next_field(const Scope *scope, const Token **token, bool is_named,
                               const char **name, const char **fault) {
    while (!token_ends_group(*token) && !token_is(*token, ">")) {
        Condition condition = condition_of(scope->crate, *token);
        const Token *start = skip_visibility(skip_attributes(*token));
        *token = token_find(start, ",");
        token_take(token, ",");
        *name = is_named ? start->text + (g_str_has_prefix(start->text, "r#") ? 2 : 0) : NULL;
        if (condition == CONDITION_UNKNOWN)
            *fault = blame(scope->crate, start->text, UNDECIDED);
        if (is_named && !token_is(start + 1, ":"))
            *fault = blame(scope->crate, start->text, "is not followed by `:` and a type");
        else if (condition != CONDITION_FALSE)
            return is_named ? start + 2 : start;
    }
    return NULL;
}

/* The innermost last field of a type decides whether it is sized, and how wide pointers to it are.
 */
static Term *tail_of(Crate *crate, Term *term) {
    for (int steps = 0; steps < RUST_NESTING_LIMIT; steps++) {
        if (term->kind == TERM_TUPLE && term->argument_count) {
            term = term->arguments[term->argument_count - 1];
            continue;
        }
        if (term->kind != TERM_NAMED || term->item->kind != ITEM_STRUCT ||
            term->item->body->kind != TOKEN_OPEN)
            break;
        Scope scope = {crate, term->item, term->arguments};
        const Token *token = term->item->body + 1, *last = NULL;
        const char *name, *fault;
        for (const Token *type;
             (type = next_field(&scope, &token, token_is(term->item->body, "{"), &name, &fault));)
            last = type;
        if (!last)
            break;
        term = parse_type(&scope, &last);
    }
    return term;
}

static bool is_unsized(const Term *tail) {
    return tail->kind == TERM_SLICE || tail->kind == TERM_TRAIT_OBJECT;
}

/* The last field stays last if any instance of the struct could be unsized, whether or not this
 * one is. */
static bool could_be_unsized(Crate *crate, const Term *term) {
    const Item *item = term->item;
    g_autofree Term **arguments = g_new(Term *, item->parameter_count + 1);
    for (uint32_t i = 0; i < item->parameter_count; i++)
        arguments[i] = item->parameters[i].is_constant
                           ? term->arguments[i]
                           : term_scalar(crate, item->parameters[i].may_be_unsized ? "str" : "u8");
    return is_unsized(
        tail_of(crate, term_make(crate, TERM_NAMED, item, arguments, item->parameter_count)));
}

static const char *add_field(Crate *crate, GArray *fields, const char *name, Term *type) {
    LayoutField field = {
        .name = name ? name : catalog_format(crate->catalog, "%u", fields->len),
        .type_name = type->name,
        .shape = term_lay_out(crate, type)->type.shape,
        .is_contended = type->item && type->item->is_library && names_contended_type(type->name),
    };
    field.align = field.shape.align;
    g_array_append_val(fields, field);
    return type->fault;
}

static const char *read_fields(const Scope *scope, const Token *bracket, Fields *result) {
    if (bracket->kind != TOKEN_OPEN)
        return NULL;
    g_autoptr(GArray) fields = g_array_new(false, false, sizeof(LayoutField));
    const Token *token = bracket + 1;
    const char *name, *fault = NULL;
    for (const Token *type;
         !fault && (type = next_field(scope, &token, token_is(bracket, "{"), &name, &fault)) &&
         !fault;) {
        fault = add_field(scope->crate, fields, name, parse_type(scope, &type));
        if (!fault && !token_ends_group(type) && !token_is(type, ","))
            fault = blame(scope->crate, type->text, "comes where a field should end");
    }
    *result = catalog_fields(scope->crate->catalog, (LayoutField *)fields->data, fields->len);
    return fault;
}

static const char *read_variants(const Scope *scope, const Repr *repr, Layout *type) {
    Crate *crate = scope->crate;
    const Token *body = scope->item->body;
    if (!token_is(body, "{"))
        return blame(crate, scope->item->path, "has no list of variants");
    g_autofree char *integer =
        repr->integer_size
            ? g_strdup_printf("%c%u", repr->integer_is_signed ? 'i' : 'u', repr->integer_size * 8)
            : g_strdup("isize");
    size_t commas = 0;
    for (const Token *token = body + 1; !token_ends_group(token); token += token->span)
        commas += token_is(token, ",");
    type->variants = catalog_allocate(crate->catalog, commas + 1, sizeof(Variant));
    Bits128 next = 0;
    for (const Token *token = body + 1; !token_ends_group(token); token_take(&token, ",")) {
        Condition condition = condition_of(crate, token);
        token = skip_attributes(token);
        if (condition == CONDITION_FALSE) {
            while (!token_ends_group(token) && !token_is(token, ","))
                token += token->span;
            continue;
        }
        if (condition == CONDITION_UNKNOWN || token->kind != TOKEN_WORD)
            return blame(crate, token->text,
                         token->kind == TOKEN_WORD ? UNDECIDED : "is no variant");
        Variant *variant = &type->variants[type->variant_count++];
        variant->name = token++->text;
        const char *fault = read_fields(scope, token, &variant->fields);
        token += token->kind == TOKEN_OPEN ? token->span : 0;
        Term *value = token_take(&token, "=") ? parse_constant(scope, &token, integer) : NULL;
        if (fault || (value && value->fault))
            return fault ? fault : value->fault;
        if (!token_ends_group(token) && !token_is(token, ","))
            return blame(crate, token->text, "in a discriminant needs a build");
        variant->discriminant = value ? value->value : (Integer128)next;
        next = (Bits128)variant->discriminant + 1;
    }
    return NULL;
}

static const char *read_repr(Crate *crate, const Item *item, Repr *repr) {
    const Token *attributes = item->attributes;
    for (const Token *list; (list = next_attribute(&attributes, "cfg_attr"));)
        for (uint32_t i = 0; i < list->span; i++)
            if (token_is(list + i, "repr"))
                return blame(crate, item->path, UNDECIDED);
    attributes = item->attributes;
    for (const Token *list; (list = next_attribute(&attributes, "repr"));) {
        g_autoptr(GString) text = g_string_new(NULL);
        g_autoptr(GError) error = NULL;
        for (uint32_t i = 1; i + 1 < list->span; i++)
            g_string_append(text, list[i].text);
        if (!repr_parse(text->str, crate->target, repr, &error))
            return catalog_text(crate->catalog, error->message);
    }
    return NULL;
}

/* Two attributes of library.rs stand for what rustc builds in. */
static void apply_library_attributes(const Scope *scope, Shape *shape) {
    const Token *attributes = scope->item->attributes,
                *range = next_attribute(&attributes, "valid");
    if (range) {
        Bits128 bounds[2];
        for (int i = 0; i < 2; i++) {
            range++;
            bounds[i] = parse_constant(scope, &range, "i128")->value & all_ones(shape->size);
        }
        shape->niche = (Niche){bounds[0], bounds[1], 0, MIN(shape->size, 16)};
    }
    attributes = scope->item->attributes;
    if (next_attribute(&attributes, "hides_niche"))
        shape->niche = (Niche){0};
}

static const char *lay_out_named(Crate *crate, Term *term) {
    const Item *item = term->item;
    Scope scope = {crate, item, term->arguments};
    Layout *type = &term->type;
    Repr repr = {0};
    type->knows_niches = true;
    type->kind = item->kind == ITEM_ENUM    ? LAYOUT_ENUM
                 : item->kind == ITEM_UNION ? LAYOUT_UNION
                                            : LAYOUT_STRUCT;
    const char *fault = read_repr(crate, item, &repr);
    if (!fault)
        fault = type->kind == LAYOUT_ENUM ? read_variants(&scope, &repr, type)
                                          : read_fields(&scope, item->body, &type->fields);
    if (fault)
        return fault;
    if (type->fields.count)
        type->fields.items[type->fields.count - 1].is_tail = could_be_unsized(crate, term);
    fault = repr_apply(type, &repr, crate->target);
    if (item->is_library)
        apply_library_attributes(&scope, &type->shape);
    return fault;
}

static const char *lay_out_tuple(Crate *crate, Term *term) {
    g_autoptr(GArray) fields = g_array_new(false, false, sizeof(LayoutField));
    for (uint32_t i = 0; i < term->argument_count; i++)
        if (add_field(crate, fields, NULL, term->arguments[i]))
            return term->arguments[i]->fault;
    if (fields->len)
        g_array_index(fields, LayoutField, fields->len - 1).is_tail = true;
    term->type.fields = catalog_fields(crate->catalog, (LayoutField *)fields->data, fields->len);
    return repr_apply(&term->type, &(Repr){0}, crate->target);
}

/* A slice is shown as it is when empty. */
static const char *lay_out_array(Crate *crate, Term *term) {
    Term *element = term->argument_count ? term->arguments[0] : term_scalar(crate, "u8");
    const Term *length = term->kind == TERM_ARRAY ? term->arguments[1] : term_value(crate, 0);
    if (term_lay_out(crate, element)->fault || length->fault)
        return element->fault ? element->fault : length->fault;
    Shape *shape = &term->type.shape;
    *shape = length->value ? element->type.shape : (Shape){.align = element->type.shape.align};
    if (length->value < 0 || __builtin_mul_overflow(shape->size, length->value, &shape->size) ||
        shape->size >= LAYOUT_SIZE_LIMIT)
        return blame(crate, term->name, "is larger than 2^56 bytes");
    return NULL;
}

static const char *lay_out_pointer(Crate *crate, Term *term) {
    const Term *tail = tail_of(crate, term->arguments[0]);
    if (tail->kind == TERM_UNKNOWN)
        return catalog_format(crate->catalog, "a pointer may be thin or wide, because %s",
                              tail->fault);
    uint8_t word = crate->target->pointer_size;
    LayoutField parts[2] = {
        {.name = "pointer", .type_name = "*()", .shape = {.size = word, .align = word}},
        {.name = "length", .type_name = "usize", .shape = {.size = word, .align = word}},
    };
    Niche not_null = {1, all_ones(word), 0, word};
    if (term->kind == TERM_REFERENCE)
        parts[0].shape.niche = not_null;
    if (tail->kind == TERM_TRAIT_OBJECT)
        parts[1] = (LayoutField){.name = "vtable",
                                 .type_name = "&()",
                                 .shape = {.size = word, .align = word, .niche = not_null}};
    term->type.fields = catalog_fields(crate->catalog, parts, 1 + is_unsized(tail));
    return repr_apply(&term->type, &(Repr){.is_c = true}, crate->target);
}

/* What a `Cow` holds when it owns: the one associated type that is known. */
static const char *lay_out_owned_form(Crate *crate, Term *term) {
    Term *owned = term->arguments[0];
    const Item *item = owned->item;
    if (is_unsized(tail_of(crate, owned))) {
        if (owned->kind != TERM_SLICE && !(item && item->is_library))
            return blame(crate, owned->name, "has an owned form that only a build can tell");
        const char *name = item && !strcmp(item->name, "CStr") ? "CString" : "String";
        owned = term_make(crate, TERM_NAMED, g_hash_table_lookup(crate->library->members, name),
                          NULL, 0);
    }
    term->type = term_lay_out(crate, owned)->type;
    return owned->fault;
}

static const char *lay_out_by_kind(Crate *crate, Term *term) {
    switch (term->kind) {
    case TERM_NAMED:
        if (term->item->is_library && !strcmp(term->item->name, "OwnedFormOf"))
            return lay_out_owned_form(crate, term);
        return lay_out_named(crate, term);
    case TERM_TUPLE:
        return lay_out_tuple(crate, term);
    case TERM_ARRAY:
    case TERM_SLICE:
    case TERM_TRAIT_OBJECT:
        return lay_out_array(crate, term);
    case TERM_REFERENCE:
    case TERM_RAW_POINTER:
        return lay_out_pointer(crate, term);
    case TERM_VALUE:
        return blame(crate, term->name, "is not a type");
    default:
        return NULL;
    }
}

Term *term_lay_out(Crate *crate, Term *term) {
    if (term->state == TERM_BUSY || crate->depth >= RUST_NESTING_LIMIT)
        term->fault = blame(crate, term->name, "contains itself, or nests too deeply");
    if (term->state != TERM_FRESH || term->fault)
        return term;
    term->state = TERM_BUSY;
    crate->depth++;
    term->fault = lay_out_by_kind(crate, term);
    crate->depth--;
    term->state = TERM_LAID_OUT;
    return term;
}
