/* Finds the text that the parser did not see, and has mentions.c read each of its words.
 *
 * That text is every source file of the tree that is no part of this build, and within the others
 * what front/layout/unparsed.c found.
 */
#include "base/error.h"
#include "base/words.h"
#include "layout/fix/mentions.h"

/* What is known of each byte of a file. */
enum {
    BYTE_LEFT_OUT = 1, /* or within the use of a macro that has another definition */
    BYTE_DROPPED = 2,
    BYTE_ASSEMBLY = 4,
    BYTE_STARTS_CODE = 8,    /* a token that the parser saw */
    BYTE_STARTS_HIDDEN = 16, /* one that it did not, or an `#include` */
    BYTE_PLACES = 32, /* a hidden token that packs a struct, or puts a variable in a section */
};

typedef struct {
    char *text;
    size_t size;
    uint8_t *bytes;
    const char *packing; /* the first `#pragma pack` that was left out, or NULL */
} Contents;

static void read_literal(Reader *reader, CToken literal) {
    for (const char *at = literal.start; at < literal.start + literal.length;
         at += word_length(at) ?: 1)
        if (word_length(at))
            read_foreign_word(reader, (CToken){C_WORD, at, word_length(at), literal.line, false});
}

/* The other configurations of an allocator keep sizes beside a block, or fill it. */
static const char *start_stretch(Reader *reader, const Contents *contents, size_t offset) {
    size_t end = offset + 1;
    while (end < contents->size && (contents->bytes[end] & BYTE_LEFT_OUT))
        end++;
    g_autofree char *text = g_ascii_strdown(contents->text + offset, (gssize)(end - offset));
    reader->is_allocator_code =
        strstr(text, "alloc") || strstr(text, "free") || strstr(text, "memset");
    return contents->text + end;
}

static uint8_t *byte_of(const Contents *contents, CToken token) {
    return &contents->bytes[token.start - contents->text];
}

static void go_to_line(Reader *reader, uint32_t line) {
    if (reader->line != line)
        hashes_empty(&reader->expanded);
    reader->line = line;
}

/* A definition that was left out may be the one that parsed code uses in another configuration. */
static void read_definition(Reader *reader, CToken directive) {
    g_autoptr(GArray) name = passage_new();
    passage_add(name, c_token_next(c_token_next(directive)));
    go_to_line(reader, directive.line);
    read_word(reader, name, 0);
}

/* Leaves out the directives. */
static Passage *code_of(Reader *reader, Contents *contents) {
    Passage *code = passage_new();
    bool is_directive = false;
    for (CToken token = c_token_first(contents->text); token.kind; token = c_token_next(token)) {
        uint8_t *byte = byte_of(contents, token);
        is_directive = token.starts_line ? *token.start == '#' : is_directive;
        if (c_token_starts_directive(token, "include"))
            *byte |= BYTE_STARTS_HIDDEN;
        if ((*byte & BYTE_LEFT_OUT) && reader->file->is_c &&
            c_token_starts_directive(token, "define"))
            read_definition(reader, token);
        if ((*byte & BYTE_LEFT_OUT) && !contents->packing &&
            c_token_starts_directive(token, "pragma") &&
            c_token_is(c_token_next(c_token_next(token)), "pack"))
            contents->packing = token.start;
        if (is_directive)
            continue;
        *byte |= *byte & BYTE_LEFT_OUT ? BYTE_STARTS_HIDDEN : BYTE_STARTS_CODE;
        passage_add(code, token);
    }
    return code;
}

static bool may_place(const Reader *reader, CToken word) {
    FOR_EACH(Macro, macro, hashes_get(&reader->macros, key_of_token(word))) {
        macro_read(macro);
        for (guint i = 0; i < macro->body->len; i++)
            if (passage_has(macro->body, (int)i, "section __section__ packed __packed__ pack"))
                return true;
    }
    return c_token_is(word, "packed") || c_token_is(word, "__packed__");
}

/* A statement with a hidden part is read as a whole, since that part may end any of its phrases. */
static bool has_hidden_part(const Contents *contents, const Passage *code, int first) {
    for (int at = first;
         (guint)at < code->len && (at == first || !passage_has(code, at - 1, "; { }")); at++)
        if (*byte_of(contents, passage_at(code, at).token) & BYTE_LEFT_OUT)
            return true;
    return false;
}

static void read_file(Reader *reader, Contents *contents) {
    g_autoptr(GArray) code = code_of(reader, contents);
    const char *stretch_end = contents->text;
    bool is_mixed = false;
    for (int i = 0; (guint)i < code->len; i++) {
        Item item = passage_at(code, i);
        uint8_t byte = *byte_of(contents, item.token);
        bool is_hidden = byte & (BYTE_LEFT_OUT | BYTE_DROPPED);
        if (!i || passage_has(code, i - 1, "; { }"))
            is_mixed = has_hidden_part(contents, code, i);
        if (is_hidden && reader->is_parsed && may_place(reader, item.token))
            *byte_of(contents, item.token) |= BYTE_PLACES;
        go_to_line(reader, item.token.line);
        if (item.enclosing < 0 && passage_has(code, i, "} ;"))
            hashes_empty(&reader->declared[0]);
        if (is_hidden && reader->is_parsed && item.token.start >= stretch_end)
            stretch_end = start_stretch(reader, contents, item.token.start - contents->text);
        if (item.token.kind == C_LITERAL && (byte & BYTE_ASSEMBLY))
            read_literal(reader, item.token);
        else if (item.token.kind == C_WORD && !reader->file->is_c)
            read_foreign_word(reader, item.token);
        else if (item.token.kind == C_WORD && (is_hidden || is_mixed))
            read_word(reader, code, i);
    }
    g_clear_pointer(&reader->companions, g_free);
    hashes_empty(&reader->declared[0]);
    hashes_empty(&reader->declared[1]);
    hashes_empty(&reader->expanded);
}

static void free_macro(void *data) {
    Macro *macro = data;
    g_clear_pointer(&macro->parameters, g_array_unref);
    g_clear_pointer(&macro->body, g_array_unref);
    g_free(macro);
}

static void index_macros(Reader *reader, const TreeFile *file, const char *text, GPtrArray *all) {
    for (CToken token = c_token_first(text); token.kind; token = c_token_next(token)) {
        if (!c_token_starts_directive(token, "define"))
            continue;
        Macro *macro = g_new(Macro, 1);
        *macro = (Macro){.file = file, .name = c_token_next(c_token_next(token))};
        g_ptr_array_add(all, macro);
        List *namesakes = hashes_get(&reader->macros, key_of_token(macro->name));
        list_prepend(reader->plan->graph, &namesakes, macro);
        hashes_put(&reader->macros, key_of_token(macro->name), namesakes);
    }
}

/* What any unit parsed counts as parsed. */
static void note_parse(Contents *contents, const Fact *fact) {
    size_t start = 0;
    for (char *ranges = (char *)fact->detail;;) {
        bool is_last = !*(ranges += strspn(ranges, " "));
        size_t end = is_last ? contents->size : g_ascii_strtoull(ranges, &ranges, 10);
        if (start < end && end <= contents->size)
            memset(contents->bytes + start, 0, end - start);
        if (is_last)
            return;
        start = g_ascii_strtoull(ranges, &ranges, 10);
    }
}

static size_t end_of(const Fact *fact, const Contents *contents) {
    return MIN(MAX(g_ascii_strtoull(fact->detail, NULL, 10), fact->offset + 1), contents->size);
}

static void note_fact(Contents *contents, const Fact *fact) {
    uint8_t flag = fact->kind == FACT_REDEFINED ? BYTE_LEFT_OUT
                   : fact->kind == FACT_DROPPED ? BYTE_DROPPED
                                                : BYTE_ASSEMBLY;
    for (size_t at = fact->offset, end = end_of(fact, contents); at < end; at++)
        contents->bytes[at] |= flag;
}

/* Hidden text within an initialiser, or right beside it, may give values by position. */
static bool touches_hidden_text(const Contents *contents, const Fact *fact) {
    size_t at = MIN(fact->offset, contents->size);
    while (at && !(contents->bytes[at - 1] & BYTE_STARTS_CODE))
        at--;
    for (size_t end = g_ascii_strtoull(fact->detail, NULL, 10);
         at < contents->size && (at < end || !(contents->bytes[at] & BYTE_STARTS_CODE)); at++)
        if (contents->bytes[at] & BYTE_STARTS_HIDDEN)
            return true;
    return false;
}

static bool may_be_placed(const Contents *contents, const Fact *fact) {
    size_t at = MIN(fact->offset, contents->size);
    if (contents->packing && contents->packing < contents->text + at)
        return true;
    while (at && !strchr(";{}", contents->text[at - 1]))
        at--;
    for (size_t end = end_of(fact, contents);
         at < contents->size && (at < end || contents->text[at] != ';'); at++)
        if (contents->bytes[at] & BYTE_PLACES)
            return true;
    return false;
}

/* A grammar counts as seen when the C that was made from it is, and so does a template. */
static bool has_been_made(const Plan *plan, const char *path) {
    const char *ending = strrchr(path, '.') ?: "";
    bool is_grammar = g_str_equal(ending, ".y") || g_str_equal(ending, ".l");
    g_autofree char *made = g_strdup_printf("%.*s%s", (int)(strlen(path) - strlen(ending)), path,
                                            is_grammar ? ".c" : "");
    return (is_grammar || g_str_equal(ending, ".in")) && g_hash_table_contains(plan->parsed, made);
}

static void note_facts(const Reader *reader, Contents *contents, FactKind first, FactKind last) {
    for (guint i = 0; i < reader->plan->facts->len; i++) {
        Fact *fact = &g_array_index(reader->plan->facts, Fact, i);
        const TreeFile *file = fact->kind >= first && fact->kind <= last
                                   ? g_hash_table_lookup(reader->tree->by_path, fact->file)
                                   : NULL;
        if (!file)
            continue;
        if (fact->kind == FACT_FILE) {
            note_parse(&contents[file->number], fact);
        } else if (fact->kind >= FACT_REDEFINED) {
            note_fact(&contents[file->number], fact);
        } else if (fact->kind == FACT_DECLARATION && may_be_placed(&contents[file->number], fact)) {
            fact->kind = FACT_FIXED_BYTES;
            fact->detail = "is packed or put in a section in another configuration";
        } else if (fact->kind == FACT_INITIALISER &&
                   touches_hidden_text(&contents[file->number], fact)) {
            fact->kind = FACT_FIXED_BYTES;
            fact->detail = "has an initialiser with `#if` or `#include` in it";
        }
    }
}

static bool load(const TreeFile *file, Contents *contents, GError **error) {
    if (!(contents->text = tree_text(file)))
        return error_set(error, "--fix cannot read %s, which may use the structs", file->path);
    contents->size = strlen(contents->text);
    contents->bytes = memset(g_malloc(contents->size + 1), BYTE_LEFT_OUT, contents->size + 1);
    return true;
}

static void read_tree(Reader *reader, Contents *contents) {
    const GPtrArray *files = reader->tree->files;
    g_autoptr(GPtrArray) macros = g_ptr_array_new_with_free_func(free_macro);
    for (guint i = 0; i < files->len; i++)
        if (((TreeFile *)files->pdata[i])->is_c)
            index_macros(reader, files->pdata[i], contents[i].text, macros);
    note_facts(reader, contents, FACT_FILE, FACT_FILE);
    note_facts(reader, contents, FACT_REDEFINED, FACT_ASSEMBLY);
    for (guint i = 0; i < files->len; i++) {
        reader->file = files->pdata[i];
        reader->is_parsed = g_hash_table_contains(reader->plan->parsed, reader->file->path);
        if (reader->is_parsed || !has_been_made(reader->plan, reader->file->path))
            read_file(reader, &contents[i]);
    }
    settle_handovers(reader);
    note_facts(reader, contents, FACT_INITIALISER, FACT_DECLARATION);
    Hashes *tables[] = {&reader->macros, &reader->parameters, &reader->declared[0],
                        &reader->declared[1], &reader->expanded};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        hashes_clear(tables[i]);
}

bool mark_mentions(Plan *plan, GError **error) {
    g_autoptr(GList) parsed = g_hash_table_get_keys(plan->parsed);
    g_autoptr(Tree) tree = tree_new(plan->project, parsed);
    g_autofree Contents *contents = g_new0(Contents, tree->files->len);
    bool is_loaded = true;
    for (guint i = 0; i < tree->files->len && is_loaded; i++)
        is_loaded = load(tree->files->pdata[i], &contents[i], error);
    if (is_loaded)
        read_tree(&(Reader){.plan = plan, .tree = tree}, contents);
    for (guint i = 0; i < tree->files->len; i++) {
        g_free(contents[i].text);
        g_free(contents[i].bytes);
    }
    return is_loaded;
}
