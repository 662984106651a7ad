/* Reads files of models into libraries.
 *
 * The shipped files are one text. Only the directives at the top of each library are read at the
 * start, so that a program pays for the libraries that it uses and for no other.
 */
#include "model/catalog.h"

#include <string.h>

#include "base/error.h"
#include "base/text_file.h"
#include "model/language.h"

extern const char embedded_shipped_model[];

static const char library_mark[] = "\nlibrary ";

typedef struct {
    Models *models;
    Library *library;
    const char *path; /* NULL for a shipped text */
    int number;
} Reader;

uint8_t models_family(const Models *models, const char *name) {
    for (unsigned i = FAMILY_MEMORY; i < models->next_counted; i++)
        if (models->families[i] && !strcmp(models->families[i], name))
            return i;
    return FAMILY_ANY;
}

uint8_t family_number(Models *models, const char *name, bool is_counted) {
    uint8_t known = models_family(models, name);
    if (known || !strcmp(name, "any"))
        return known;
    unsigned *next = is_counted ? &models->next_counted : &models->next_named;
    if (*next == (is_counted ? G_N_ELEMENTS(models->families) : FAMILY_FIRST_COUNTED))
        return FAMILY_ANY;
    models->families[*next] = pool_format(models->pool, "%s", name);
    return (*next)++;
}

const char *models_family_name(const Models *models, uint8_t family) {
    return models->families[family];
}

static Library *add_library(Models *models, GPtrArray *libraries, const char *name) {
    Library *library = POOL_NEW(models->pool, Library, 1);
    *library = (Library){.name = name,
                         .headers = g_ptr_array_new(),
                         .by_name = g_hash_table_new(g_str_hash, g_str_equal),
                         .patterns = g_ptr_array_new(),
                         .named_roles = g_array_new(false, false, sizeof(NamedRole)),
                         .unread = g_ptr_array_new()};
    g_ptr_array_add(libraries, library);
    return library;
}

static void free_library(void *item) {
    Library *library = item;
    g_ptr_array_unref(library->headers);
    g_hash_table_unref(library->by_name);
    g_ptr_array_unref(library->patterns);
    g_array_unref(library->named_roles);
    g_ptr_array_unref(library->unread);
}

/* What is reported if the name matches nothing. */
static Line *line_for(const Reader *reader, const char *name) {
    if (!reader->path || reader->library->line)
        return reader->library->line;
    Line *line = pool_copy(reader->models->pool, &(Line){reader->path, name, reader->number, false},
                           sizeof *line);
    g_ptr_array_add(reader->models->lines, line);
    return line;
}

static const char *read_counted(Models *models, char *rest) {
    for (const char *name; (name = language_next_word(&rest));) {
        uint8_t family = family_number(models, name, true);
        if (family && !family_is_counted(family))
            return pool_format(models->pool, "`%s` is in use already as a family without a count",
                               name);
    }
    return NULL;
}

static const char *read_directive(Reader *reader, char *rest) {
    Library *library = reader->library;
    const char *word = language_next_word(&rest);
    if (!word)
        return NULL;
    if (!strcmp(word, "counted"))
        return read_counted(reader->models, rest);
    char *first = language_next_word(&rest);
    if (first && !strcmp(word, "library")) {
        if (reader->path) {
            reader->library = add_library(reader->models, reader->models->users, first);
            reader->library->line = line_for(reader, first);
        }
    } else if (first && !strcmp(word, "headers")) {
        for (char *header = first; header; header = language_next_word(&rest))
            g_ptr_array_add(library->headers, header);
    } else if (!g_strcmp0(first, "source") && !strcmp(word, "over")) {
        library->overrides_source = true;
    } else if (!g_strcmp0(first, "kernel") && !strcmp(word, "in")) {
        library->needs_kernel = true;
    } else if (first && !strcmp(word, "named")) {
        NamedRole role = {.name = first};
        char *text = language_next_word(&rest);
        const char *problem = text ? language_read_role(reader->models, text, &role.action)
                                   : "expected `named PARAMETER ROLE`";
        g_array_append_val(library->named_roles, role);
        return problem;
    } else {
        return "expected `NAME (PARAMETERS)`";
    }
    return NULL;
}

static Entry *find_pattern(const Library *library, const char *name) {
    for (guint i = library->patterns->len; i--;)
        if (!strcmp(((Entry *)library->patterns->pdata[i])->name, name))
            return library->patterns->pdata[i];
    return NULL;
}

/* The general line may be that of other names too, so the case goes on a copy. */
static const char *add_case(Reader *reader, const char *name, const Model *model) {
    Pool *pool = reader->models->pool;
    Entry *entry = strchr(name, '*') ? find_pattern(reader->library, name)
                                     : g_hash_table_lookup(reader->library->by_name, name);
    if (!entry)
        return pool_format(pool, "`%s` needs a line without a test before this one", name);
    Model *general = pool_copy(pool, entry->model, sizeof *model);
    Model *first = pool_copy(pool, model, sizeof *model);
    first->next_case = general->cases;
    general->cases = first;
    entry->model = general;
    return NULL;
}

static const char *read_line(Reader *reader, char *text) {
    Models *models = reader->models;
    Library *library = reader->library;
    text[strcspn(text, "#")] = '\0';
    char *parameters = strchr(text, '(');
    if (!parameters)
        return read_directive(reader, text);
    Model *model = POOL_NEW(models->pool, Model, 1);
    const char *problem = language_read_model(models, parameters, model);
    model->may_call_back = (library->headers->len || library->line) && !model->is_pure;
    model->is_shipped = !reader->path;
    model->source = reader->path ? pool_format(models->pool, "%s:%d", reader->path, reader->number)
                                 : library->name;
    *parameters = '\0';
    char *name = language_next_word(&text);
    if (problem || !name)
        return problem ? problem : "expected a function's name";
    for (; name && !problem; name = language_next_word(&text)) {
        if (model->guard.argument) {
            problem = add_case(reader, name, model);
            continue;
        }
        Entry *entry =
            pool_copy(models->pool, &(Entry){name, model, line_for(reader, name)}, sizeof *entry);
        if (strchr(name, '*'))
            g_ptr_array_add(library->patterns, entry);
        else
            g_hash_table_insert(library->by_name, name, entry);
    }
    return problem;
}

static const char *read_text(Reader *reader, const char *text, size_t length) {
    char *rest = pool_allocate(reader->models->pool, length + 1);
    memcpy(rest, text, length);
    const char *problem = NULL;
    while (rest && !problem) {
        reader->number++;
        problem = read_line(reader, strsep(&rest, "\n"));
    }
    return problem;
}

static void read_shipped(Models *models, Library *library, const char *text, const char *end) {
    Reader reader = {models, library, NULL, 0};
    const char *problem = read_text(&reader, text, end ? (size_t)(end - text) : strlen(text));
    if (problem)
        g_error("the shipped models of %s, line %d: %s", library->name, reader.number, problem);
}

void library_load(Models *models, Library *library) {
    for (guint i = 0; i < library->unread->len; i++) {
        const char *text = library->unread->pdata[i];
        read_shipped(models, library, text, strstr(text, library_mark));
    }
    g_ptr_array_set_size(library->unread, 0);
}

static Library *shipped_library(Models *models, const char *line) {
    const char *name = pool_format(models->pool, "%.*s", (int)strcspn(line, "\n"), line);
    for (guint i = 0; i < models->shipped->len; i++)
        if (!strcmp(((Library *)models->shipped->pdata[i])->name, name))
            return models->shipped->pdata[i];
    return add_library(models, models->shipped, name);
}

Models *models_new(void) {
    Models *models = g_new(Models, 1);
    *models = (Models){.pool = pool_new(),
                       .shipped = g_ptr_array_new_with_free_func(free_library),
                       .users = g_ptr_array_new_with_free_func(free_library),
                       .lines = g_ptr_array_new(),
                       .families = {"", "memory", "descriptor", "file", "pipe", "directory", " "},
                       .next_named = FAMILY_FIRST_NAMED,
                       .next_counted = FAMILY_FIRST_COUNTED};
    /* A library's directives end at its first empty line. */
    for (const char *at = embedded_shipped_model; (at = strstr(at, library_mark));) {
        Library *library = shipped_library(models, at + strlen(library_mark));
        const char *body = strstr(at, "\n\n");
        read_shipped(models, library, at, body);
        g_ptr_array_add(library->unread, (char *)body);
        at = body;
    }
    return models;
}

void models_free(Models *models) {
    g_ptr_array_unref(models->shipped);
    g_ptr_array_unref(models->users);
    g_ptr_array_unref(models->lines);
    pool_free(models->pool);
    g_free(models);
}

bool models_read(Models *models, const char *path, GError **error) {
    g_autofree char *text = text_file_read(path, error);
    if (!text)
        return false;
    Reader reader = {models, add_library(models, models->users, ""),
                     pool_format(models->pool, "%s", path), 0};
    const char *problem = read_text(&reader, text, strlen(text));
    return !problem || error_set(error, "%s:%d: %s", path, reader.number, problem);
}

void models_visit_lines(const Models *models, LineVisitor *visit, void *context) {
    for (guint i = 0; i < models->lines->len; i++) {
        const Line *line = models->lines->pdata[i];
        visit(context, line->path, line->number, line->name, line->is_used);
    }
}
