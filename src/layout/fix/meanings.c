/* What a word of text that was not parsed could mean: each declaration that its file may see. */
#include "layout/fix/mentions.h"

bool sees_file(Reader *reader, const char *path) {
    const TreeFile *other = path ? g_hash_table_lookup(reader->tree->by_path, path) : NULL;
    if (!other || other == reader->file)
        return true;
    if (!reader->companions)
        reader->companions = tree_companions(reader->tree, reader->file);
    /* A header is not written for the private names of one source. */
    return reader->companions[other->number] &&
           (other->is_header || !reader->file->is_header || other->includers->len);
}

Carrier *formal_of(const Carrier *function, unsigned position) {
    FOR_EACH(Formal, formal, function->symbol->formals)
        if (formal->position == position)
            return formal->carrier;
    return NULL;
}

const Pointee *record_behind(const Carrier *carrier) {
    if (is_function(carrier))
        carrier = formal_of(carrier, POSITION_RESULT);
    const Pointee *type = carrier ? carrier->type : NULL;
    while (type && type->class == CLASS_POINTER)
        type = type->target;
    return type && (type->class == CLASS_RECORD || type->class == CLASS_OPAQUE) ? type : NULL;
}

bool sees_definition(Reader *reader, const Pointee *record) {
    if (record->class == CLASS_RECORD)
        return sees_file(reader, record->place.file);
    const GPtrArray *namesakes = plan_lookup(reader->plan->targets, record->name);
    for (guint i = 0; i < namesakes->len; i++)
        if (sees_definition(reader, namesakes->pdata[i]))
            return true;
    return false;
}

int parameter_position(const Macro *macro, CToken word) {
    for (guint i = 0; macro && i < macro->parameters->len; i++) {
        Item item = passage_at(macro->parameters, (int)i);
        if (key_of_token(item.token) == key_of_token(word) ||
            (c_token_is(item.token, ".") && c_token_is(word, "__VA_ARGS__")))
            return item.position;
    }
    return 0;
}

bool may_lead_to(const GPtrArray *names, const Pointee *record) {
    for (guint i = 0; i < names->len; i++) {
        const Pointee *type = record_behind(((const Name *)names->pdata[i])->carrier);
        if (type && g_str_equal(type->name, record->name))
            return true;
    }
    return false;
}

/* The names that the base of a field may get its type from: one, or all in a call or brackets. */
static GPtrArray *bases_of(Reader *reader, const Passage *passage, int index) {
    int last = passage_before_subscripts(passage, index - 2),
        first = passage_at(passage, last).partner;
    GPtrArray *bases = g_ptr_array_new();
    if (first < last && passage_has_name(passage, first - 1))
        last = --first;
    for (; first <= last; first++)
        if (passage_has_name(passage, first))
            g_ptr_array_extend_and_steal(bases, meanings_of(reader, passage, first));
    return bases;
}

/* A designator, or a call of a macro, could be for any struct. */
static void add_members(Reader *reader, const Passage *passage, int index, GPtrArray *found) {
    const List *names =
        hashes_get(&reader->plan->graph->names, key_of_token(passage_at(passage, index).token));
    int base = passage_before_subscripts(passage, index - 2);
    bool is_open =
        !passage_has_name(passage, base) &&
        (!passage_has(passage, base, ")") ||
         hashes_get(
             &reader->macros,
             key_of_token(passage_at(passage, passage_at(passage, base).partner - 1).token)));
    g_autoptr(GPtrArray) bases = names && !is_open ? bases_of(reader, passage, index) : NULL;
    FOR_EACH(Name, name, names)
        if (name->owner && (!bases || may_lead_to(bases, name->owner)) &&
            sees_file(reader, name->place.file))
            g_ptr_array_add(found, name);
}

/* A file that does not include a declaration may have one of its own. */
static bool declares_itself(const Passage *passage, int index, const Name *name) {
    if (is_function(name->carrier))
        return passage_has(passage, index + 1, "(");
    while (index > 0 && !passage_has(passage, index, "; { } extern"))
        index--;
    return passage_has(passage, index, "extern");
}

GPtrArray *meanings_of(Reader *reader, const Passage *passage, int index) {
    GPtrArray *found = g_ptr_array_new();
    CToken token = passage_at(passage, index).token;
    Key word = key_of_token(token);
    const Hashes *names = &reader->plan->graph->names;
    if (passage_has(passage, index - 1, ". ->")) {
        add_members(reader, passage, index, found);
        return found;
    }
    bool is_tag = passage_has(passage, index - 1, "struct union");
    if (parameter_position(reader->macro, token))
        return found;
    for (size_t i = 0; i < G_N_ELEMENTS(reader->declared) && !is_tag; i++)
        FOR_EACH(Name, name, hashes_get(&reader->declared[i], word))
            g_ptr_array_add(found, name);
    FOR_EACH(Name, name, is_tag ? NULL : hashes_get(names, key_of_local(word, reader->file->path)))
        if (reader->line >= name->place.line && reader->line <= name->last_line)
            g_ptr_array_add(found, name);
    /* C++ needs no `struct` before a tag. */
    bool may_be_tag =
        is_tag || (!g_str_has_suffix(reader->file->path, ".c") &&
                   (!reader->file->is_header || passage_has_name(passage, index + 1) ||
                    passage_has(passage, index + 1, "* & { >")));
    bool sees_declaration = false;
    FOR_EACH(Name, name, hashes_get(names, word)) {
        if (name->owner || (name->scope == SCOPE_TAG ? !may_be_tag : is_tag) ||
            !sees_file(reader, name->place.file))
            continue;
        sees_declaration |= name->scope == SCOPE_EXTERNAL;
        g_ptr_array_add(found, name);
    }
    FOR_EACH(Name, name, sees_declaration || is_tag ? NULL : hashes_get(names, word)) {
        if (name->scope == SCOPE_EXTERNAL && declares_itself(passage, index, name))
            read_foreign_word(reader, token);
    }
    return found;
}

void macro_read(Macro *macro) {
    if (macro->body)
        return;
    macro->parameters = passage_new();
    macro->body = passage_new();
    CToken token = c_token_next(macro->name);
    for (bool is_open = macro->name.start[macro->name.length] == '('; !token.starts_line;
         token = c_token_next(token)) {
        passage_add(is_open ? macro->parameters : macro->body, token);
        is_open &= *token.start != ')';
    }
}
