/* Parses the edited sources. Only those that then have errors are parsed as they are now, too. */
#include "edit/parse.h"

#include "base/error.h"
#include "base/paths.h"
#include "project/workers.h"

typedef struct {
    bool is_wanted;
    guint error_count;
    char *first_error;
} Outcome;

static void take_errors(GVariant *answer, const char *failure, void *data) {
    Outcome *outcome = data;
    if (!answer) {
        *outcome = (Outcome){true, G_MAXUINT, g_strdup(failure)};
        return;
    }
    g_autoptr(GVariantIter) errors = NULL;
    const char *file, *cause;
    unsigned line;
    g_variant_get(answer, PARSED_TYPE, &outcome->error_count, &errors);
    if (g_variant_iter_next(errors, "(^&ayuu^&ay)", &file, &line, NULL, &cause))
        outcome->first_error = g_strdup_printf("%s:%u: %s", file, line, cause);
}

static void parse_wanted(const GPtrArray *sources, GHashTable *texts, Outcome *outcomes) {
    Workers *workers = workers_new(0, texts);
    for (guint i = 0; i < sources->len; i++)
        if (outcomes[i].is_wanted)
            workers_add(workers, (Job){.name = "parse",
                                       .source = sources->pdata[i],
                                       .answer_type = PARSED_TYPE,
                                       .handle = take_errors,
                                       .data = &outcomes[i]});
    workers_finish(workers);
}

/* Any source may include an edited file that is not itself a `.c` source. */
static void choose_sources(const GPtrArray *sources, GHashTable *texts, Outcome *outcomes) {
    g_autoptr(GHashTable) others = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GList) names = g_hash_table_get_keys(texts);
    for (const GList *name = names; name; name = name->next)
        g_hash_table_add(others, path_resolve(name->data));
    for (guint i = 0; i < sources->len; i++) {
        g_autofree char *path = path_resolve(((const Source *)sources->pdata[i])->path);
        outcomes[i].is_wanted = g_hash_table_contains(texts, path);
        if (g_str_has_suffix(path, ".c"))
            g_hash_table_remove(others, path);
    }
    for (guint i = 0; i < sources->len; i++)
        outcomes[i].is_wanted |= g_hash_table_size(others) > 0;
}

bool edits_parse(const Edits *edits, const Project *project, GError **error) {
    const GPtrArray *sources = project_sources(project);
    g_autoptr(GHashTable) texts = edits_texts(edits);
    g_autofree Outcome *after = g_new0(Outcome, sources->len);
    g_autofree Outcome *before = g_new0(Outcome, sources->len);
    choose_sources(sources, texts, after);
    parse_wanted(sources, texts, after);
    for (guint i = 0; i < sources->len; i++)
        before[i].is_wanted = after[i].first_error != NULL;
    parse_wanted(sources, NULL, before);
    bool is_sound = true;
    for (guint i = 0; i < sources->len; i++) {
        if (after[i].first_error &&
            (after[i].error_count > before[i].error_count || after[i].error_count == G_MAXUINT))
            is_sound = error_set(error, "the result would not parse: %s", after[i].first_error);
        g_free(after[i].first_error);
        g_free(before[i].first_error);
    }
    return is_sound;
}
