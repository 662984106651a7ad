#include "cli/since.h"

#include <string.h>

#include "base/error.h"
#include "base/paths.h"

bool since_check_repository(const Revision *revision, const LoadedProject *loaded, GError **error) {
    for (size_t i = 0; i < loaded->unit_count; i++)
        if (revision_covers(revision, unit_string(loaded->units[i], loaded->units[i]->file)))
            return true;
    return !loaded->unit_count || error_set(error,
                                            "--since reads the history of %s, but no source file "
                                            "lies there; run it in the project's own repository",
                                            revision->top);
}

/* What a generated function did then is not known. A unity build's file only includes others. */
static void leave_out_generated_code(const LoadedProject *loaded, Revision *revision) {
    for (size_t i = 0; i < loaded->unit_count; i++) {
        const Unit *unit = loaded->units[i];
        const char *file = unit_string(unit, unit->file);
        if (revision_knows(revision, file))
            continue;
        for (uint32_t b = 0; b < unit->bodies_count; b++)
            if (unit_symbol(unit, unit->bodies[b].symbol)->span.file.index == unit->file.index)
                g_hash_table_add(revision->absent, path_resolve(file));
    }
}

/* From each source's real path, and from each folder above it, to a source there. */
static GHashTable *index_sources(const GPtrArray *sources) {
    GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < sources->len; i++) {
        g_autofree char *path = path_resolve(((const Source *)sources->pdata[i])->path);
        /* The name with a slash stands for the sources of that very folder. */
        g_hash_table_insert(index, g_strndup(path, strrchr(path, '/') + 1 - path),
                            sources->pdata[i]);
        for (; *path && !g_hash_table_contains(index, path); *strrchr(path, '/') = '\0')
            g_hash_table_insert(index, g_strdup(path), sources->pdata[i]);
    }
    return index;
}

/* A folder that is still there, and has no source of this build, is taken to have had none. */
static const Source *find_neighbour(GHashTable *index, const char *path) {
    g_autofree char *folder = g_strndup(path, strrchr(path, '/') + 1 - path);
    const Source *neighbour = g_hash_table_lookup(index, folder);
    if (neighbour || g_file_test(folder, G_FILE_TEST_IS_DIR))
        return neighbour;
    while (!neighbour && *folder) {
        *strrchr(folder, '/') = '\0';
        neighbour = g_hash_table_lookup(index, folder);
    }
    return neighbour;
}

static bool would_be_read(const Pipeline *present, const char *path) {
    const Inputs *inputs = present->inputs;
    bool is_named = project_database(present->project) != NULL;
    for (char **named = inputs->paths; *named && !is_named; named++) {
        g_autofree char *folder = path_resolve(*named);
        is_named = path_below(folder, path) != NULL;
    }
    return is_named && g_str_has_suffix(path, ".c") &&
           !config_matches(inputs->config, inputs->config->excluded, path);
}

static void add_deleted_sources(const Pipeline *present, Revision *revision) {
    g_autoptr(GHashTable) index = index_sources(project_sources(present->project));
    revision->sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free);
    for (guint i = 0; i < revision->deleted->len; i++) {
        const char *path = revision->deleted->pdata[i];
        const char *today = g_hash_table_lookup(revision->renamed, path);
        const Source *like = today ? g_hash_table_lookup(index, today) : NULL;
        if (!like && would_be_read(present, path))
            like = find_neighbour(index, path);
        if (like) {
            Source deleted = *like;
            deleted.path = (char *)path;
            g_ptr_array_add(revision->sources, source_copy(&deleted));
        }
    }
}

static void append_flag(char ***flags, const char *flag) {
    guint count = g_strv_length(*flags);
    *flags = g_renew(char *, *flags, count + 2);
    (*flags)[count] = g_strdup(flag);
    (*flags)[count + 1] = NULL;
}

/* Today's flags do not name a folder of headers that has been moved since. */
static bool search_old_folder(Inputs *inputs, const Revision *revision, const char *included) {
    g_autofree char *ending = g_strconcat("/", included, NULL);
    for (guint i = 0; i < revision->deleted->len; i++) {
        const char *path = revision->deleted->pdata[i];
        if (!g_str_has_suffix(path, ending))
            continue;
        g_autofree char *flag =
            g_strdup_printf("-idirafter%.*s", (int)(strlen(path) - strlen(ending)), path);
        if (g_strv_contains((const char *const *)inputs->flags, flag))
            return false;
        append_flag(&inputs->flags, flag);
        for (guint j = 0; j < revision->sources->len; j++)
            append_flag(&((Source *)revision->sources->pdata[j])->flags, flag);
        return true;
    }
    return false;
}

/* True when another parse would find more. */
static bool supply_missing_headers(Past *past, Revision *revision) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    bool has_more = false;
    for (guint i = 0; i < past->report->errors->len; i++) {
        const char *message = g_array_index(past->report->errors, Complaint, i).message;
        const char *end = strstr(message, "' file not found");
        if (*message != '\'' || !end || end == message || !g_hash_table_add(seen, (char *)message))
            continue;
        g_autofree char *name = g_strndup(message + 1, end - message - 1);
        has_more |=
            search_old_folder(past->inputs, revision, name) || revision_reveal(revision, name);
    }
    return has_more;
}

static void forget_parse(Past *past) {
    g_clear_pointer(&past->pipeline, pipeline_free);
    g_clear_pointer(&past->report, report_free);
}

Past past_load(const Pipeline *present, Revision *revision) {
    leave_out_generated_code(present->loaded, revision);
    add_deleted_sources(present, revision);
    Past past = {.inputs = g_memdup2(present->inputs, sizeof(Inputs))};
    past.inputs->flags = g_strdupv(present->inputs->flags);
    do {
        forget_parse(&past);
        past.report = report_new();
        sources_redirect(past.report->sources, revision->contents);
        past.pipeline = pipeline_load(past.inputs, revision, past.report, NULL);
    } while (supply_missing_headers(&past, revision));
    return past;
}

void past_clear(Past *past) {
    forget_parse(past);
    g_strfreev(past->inputs->flags);
    g_free(past->inputs);
}
