/* A worker outlines each header once. A guess has a number, and marks what it reaches with that. */
#include "front/elision/reach.h"

#include <xxhash.h>

#include "base/c_tokens.h"
#include "base/index_map.h"
#include "project/includes/headers.h"

enum { FEWEST_INLINE_FUNCTIONS = 500, MOST_SEARCH_PATHS = 16 };

typedef struct {
    const char *text;
    size_t inline_count;    /* an estimate, for which the text need not be outlined */
    GPtrArray *definitions; /* NULL until it is */
    unsigned guess;
} File;

struct Definition {
    const File *file;
    PartKind kind;
    Extent text, stem;
    GArray *words;   /* of uint32_t, rows of `known.words`; NULL until it is first reached */
    bool was_missed; /* some source needed it, and the guess did not show that */
    unsigned guess;
};

typedef struct {
    GSList *definitions;
    unsigned guess;
} Word;

static struct {
    HeaderTexts *texts;
    GHashTable *searches; /* of Headers, by the flags that name folders */
    GPtrArray *files;
    GArray *words;
    IndexMap files_by_address, files_by_hash, words_by_hash; /* rows, from 1 */
    unsigned guess;
} known;

static Headers *headers_for(char **flags) {
    if (!known.texts) {
        known.texts = header_texts_new();
        known.searches =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)headers_free);
        known.files = g_ptr_array_new();
        known.words = g_array_new(false, true, sizeof(Word));
    }
    g_autoptr(GString) key = g_string_new(NULL);
    for (char **flag = flags; *flag; flag++)
        if (g_ascii_strncasecmp(*flag, "-I", 2) == 0)
            g_string_append_printf(key, "%s\n", *flag);
    Headers *headers = g_hash_table_lookup(known.searches, key->str);
    if (headers)
        return headers;
    if (g_hash_table_size(known.searches) == MOST_SEARCH_PATHS)
        g_hash_table_remove_all(known.searches);
    headers = headers_new(known.texts, flags);
    g_hash_table_insert(known.searches, g_strdup(key->str), headers);
    return headers;
}

static File *file_of(const Header *header) {
    uint32_t row = index_map_get(&known.files_by_address, (uintptr_t)header->text);
    if (row)
        return known.files->pdata[row - 1];
    File *file = g_new0(File, 1);
    file->text = header->text;
    for (const char *at = file->text; (at = strstr(at, "inline ")); at++)
        file->inline_count++;
    g_ptr_array_add(known.files, file);
    index_map_put(&known.files_by_address, (uintptr_t)header->text, known.files->len);
    index_map_put(&known.files_by_hash, XXH3_64bits(header->text, header->size), known.files->len);
    return file;
}

/* Of File: all that the source may include. */
static GPtrArray *find_files(const Source *source, const char *text) {
    Headers *headers = headers_for(source->flags);
    g_autoptr(GStringChunk) strings = g_string_chunk_new(1024);
    g_autoptr(GArray) names = directives_all_includes(text, strings);
    g_autofree char *folder = g_path_get_dirname(source->path);
    const Header includer = {.folder = folder};
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    for (guint i = 0; i < names->len; i++) {
        const char *name = g_array_index(names, Include, i).name;
        g_ptr_array_add(waiting, headers_find(headers, &includer, name)->header);
    }
    for (char **flag = source->flags; *flag; flag++)
        if (g_str_has_prefix(*flag, "-include/"))
            g_ptr_array_add(waiting, headers_read(headers, *flag + strlen("-include")));

    GPtrArray *files = g_ptr_array_new();
    while (waiting->len) {
        Header *header = g_ptr_array_steal_index(waiting, waiting->len - 1);
        if (!header->path || header->visit == known.guess || header->size > UINT32_MAX)
            continue;
        header->visit = known.guess;
        g_ptr_array_add(files, file_of(header));
        const GArray *included = headers_included(headers, header);
        for (guint i = 0; i < included->len; i++)
            g_ptr_array_add(waiting, g_array_index(included, Included, i).header);
    }
    return files;
}

static uint32_t word_row(const char *start, size_t length) {
    uint64_t hash = XXH3_64bits(start, length);
    uint32_t row = index_map_get(&known.words_by_hash, hash);
    if (!row) {
        row = g_array_set_size(known.words, known.words->len + 1)->len;
        index_map_put(&known.words_by_hash, hash, row);
    }
    return row - 1;
}

static void outline(File *file) {
    g_autoptr(GArray) parts = outline_of(file->text);
    file->definitions = g_ptr_array_sized_new(parts->len);
    for (guint i = 0; i < parts->len; i++) {
        const Part *part = &g_array_index(parts, Part, i);
        Definition *definition = g_new(Definition, 1);
        *definition =
            (Definition){.file = file, .kind = part->kind, .text = part->text, .stem = part->stem};
        g_ptr_array_add(file->definitions, definition);
        for (const Extent *name = part->names; name < part->names + MOST_PART_NAMES && name->end;
             name++) {
            uint32_t row = word_row(file->text + name->start, name->end - name->start);
            Word *word = &g_array_index(known.words, Word, row);
            word->definitions = g_slist_prepend(word->definitions, definition);
        }
    }
}

/* With `#define bitop(op) const##op`, the call `bitop(_test_bit)` names `const_test_bit`. */
static void add_pasted(GArray *rows, uint32_t macro, CToken argument) {
    for (GSList *each = g_array_index(known.words, Word, macro).definitions; each;
         each = each->next) {
        const Definition *definition = each->data;
        Extent stem = definition->stem;
        if (!stem.end || definition->file->guess != known.guess)
            continue;
        g_autoptr(GString) name =
            g_string_new_len(definition->file->text + stem.start, stem.end - stem.start);
        g_string_append_len(name, argument.start, argument.length);
        uint32_t row = word_row(name->str, name->len);
        g_array_append_val(rows, row);
    }
}

static GArray *words_between(const char *start, const char *end) {
    GArray *rows = g_array_new(false, false, sizeof(uint32_t));
    for (CToken token = c_token_first(start); token.start < end; token = c_token_next(token)) {
        if (token.kind != C_WORD)
            continue;
        uint32_t row = word_row(token.start, token.length);
        if (rows->len && token.start[-1] == '(')
            add_pasted(rows, g_array_index(rows, uint32_t, rows->len - 1), token);
        g_array_append_val(rows, row);
    }
    return rows;
}

static void reach_words(const GArray *rows, GPtrArray *waiting) {
    for (guint i = 0; i < rows->len; i++) {
        Word *word = &g_array_index(known.words, Word, g_array_index(rows, uint32_t, i));
        for (GSList *each = word->definitions; each && word->guess != known.guess;
             each = each->next)
            g_ptr_array_add(waiting, each->data);
        word->guess = known.guess;
    }
}

static void reach_all(GPtrArray *waiting) {
    while (waiting->len) {
        Definition *definition = g_ptr_array_steal_index(waiting, waiting->len - 1);
        const File *file = definition->file;
        if (definition->guess == known.guess || file->guess != known.guess)
            continue;
        definition->guess = known.guess;
        if (!definition->words)
            definition->words = words_between(file->text + definition->text.start,
                                              file->text + definition->text.end);
        reach_words(definition->words, waiting);
    }
}

bool reach_guess(const Source *source, const char *text) {
    known.guess++;
    g_autoptr(GPtrArray) files = find_files(source, text);
    size_t inline_count = 0;
    for (guint i = 0; i < files->len; i++)
        inline_count += ((File *)files->pdata[i])->inline_count;
    if (inline_count < FEWEST_INLINE_FUNCTIONS)
        return false;

    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    for (guint i = 0; i < files->len; i++) {
        File *file = files->pdata[i];
        if (!file->definitions)
            outline(file);
        file->guess = known.guess;
        for (guint j = 0; j < file->definitions->len; j++) {
            Definition *definition = file->definitions->pdata[j];
            if (definition->kind == PART_ALWAYS || definition->was_missed)
                g_ptr_array_add(waiting, definition);
        }
    }
    g_autoptr(GArray) words = words_between(text, text + strlen(text));
    reach_words(words, waiting);
    reach_all(waiting);
    return true;
}

void reach_each_unused(const char *text, size_t size,
                       void (*visit)(Definition *definition, Extent body, void *data), void *data) {
    uint32_t row = index_map_get(&known.files_by_hash, XXH3_64bits(text, size));
    const File *file = row ? known.files->pdata[row - 1] : NULL;
    for (guint i = 0; file && file->guess == known.guess && i < file->definitions->len; i++) {
        Definition *definition = file->definitions->pdata[i];
        if (definition->kind == PART_OPTIONAL_BODY && definition->guess != known.guess)
            visit(definition, definition->text, data);
    }
}

void reach_add(Definition *definition) {
    definition->was_missed = true;
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_ptr_array_add(waiting, definition);
    reach_all(waiting);
}
