/* Applies the edits to the texts of the files, and then shows them or puts them in place. */
#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "layout/fix/plan.h"

static void clear_edit(gpointer edit) {
    g_free(((Edit *)edit)->text);
}

static void add_edit(GHashTable *edits, const char *path, Edit edit) {
    GArray *list = g_hash_table_lookup(edits, path);
    if (!list) {
        list = g_array_new(false, false, sizeof(Edit));
        g_array_set_clear_func(list, clear_edit);
        g_hash_table_insert(edits, (char *)path, list);
    }
    g_array_append_val(list, edit);
}

static void add_edits_of(Plan *plan, const Candidate *candidate, GHashTable *edits) {
    Edit body = candidate->edit;
    add_edit(edits, candidate->layout.file, (Edit){body.start, body.end, g_strdup(body.text)});
    const GPtrArray *facts = plan_lookup(plan->facts_by_type, candidate->layout.name);
    for (guint i = 0; i < facts->len; i++) {
        const Fact *fact = fact_at(facts, i);
        if (fact->kind == FACT_POSITIONAL)
            add_edit(edits, fact->file,
                     (Edit){fact->offset, fact->offset, g_strdup_printf(".%s = ", fact->detail)});
    }
}

static int compare_edits(gconstpointer left, gconstpointer right) {
    size_t a = ((const Edit *)left)->start, b = ((const Edit *)right)->start;
    return (a > b) - (a < b);
}

/* Two structs of one name bring the same designators twice. */
static GString *apply_edits(Plan *plan, const char *path, GArray *edits) {
    size_t size, done = 0;
    const char *text = plan_text(plan, path, &size);
    GString *result = g_string_sized_new(size);
    g_array_sort(edits, compare_edits);
    for (guint i = 0; i < edits->len; i++) {
        const Edit *edit = &g_array_index(edits, Edit, i);
        if (edit->start < done || edit->end > size || (i && edit->start == edit[-1].start))
            continue;
        g_string_append_len(result, text + done, (gssize)(edit->start - done));
        g_string_append(result, edit->text);
        done = edit->end;
    }
    return g_string_append_len(result, text + done, (gssize)(size - done));
}

GHashTable *draft_new(Plan *plan, const Candidate *only) {
    g_autoptr(GHashTable) edits =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
    for (guint i = 0; i < plan->candidates->len; i++) {
        const Candidate *candidate = plan->candidates->pdata[i];
        if (!candidate->refusal && (!only || candidate == only))
            add_edits_of(plan, candidate, edits);
    }
    GHashTable *draft =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_bytes_unref);
    g_autoptr(GList) paths = g_hash_table_get_keys(edits);
    for (GList *path = paths; path; path = path->next)
        g_hash_table_insert(draft, path->data,
                            g_string_free_to_bytes(apply_edits(
                                plan, path->data, g_hash_table_lookup(edits, path->data))));
    return draft;
}

static GList *sorted_paths(GHashTable *draft) {
    return g_list_sort(g_hash_table_get_keys(draft), (GCompareFunc)g_strcmp0);
}

static bool save(const char *path, GBytes *text, GFileSetContentsFlags flags, GError **error) {
    return g_file_set_contents_full(path, g_bytes_get_data(text, NULL),
                                    (gssize)g_bytes_get_size(text), flags, 0600, error);
}

static bool run_diff(Plan *plan, const char *path, const char *copy, GError **error) {
    const char *shown = plan_short_path(plan, path);
    /* The tab tells `patch` where a name with spaces ends. */
    const char *end = strchr(shown, ' ') ? "\t" : "";
    g_autofree char *old_label = g_strconcat("--label=a/", shown + (*shown == '/'), end, NULL);
    g_autofree char *new_label = g_strconcat("--label=b/", shown + (*shown == '/'), end, NULL);
    const char *command[] = {"diff", "-au", old_label, new_label, path, copy, NULL};
    int status;
    if (!g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL,
                      &status, error))
        return false;
    return (WIFEXITED(status) && WEXITSTATUS(status) <= 1) ||
           error_set(error, "`diff` failed on %s", shown);
}

bool draft_print_diff(Plan *plan, GHashTable *draft, GError **error) {
    g_autofree char *copy = NULL;
    int descriptor = g_file_open_tmp("tenure-fix-XXXXXX", &copy, error);
    if (descriptor < 0)
        return false;
    close(descriptor);
    g_autoptr(GList) paths = sorted_paths(draft);
    for (GList *path = paths; path && !*error; path = path->next)
        if (save(copy, g_hash_table_lookup(draft, path->data), G_FILE_SET_CONTENTS_CONSISTENT,
                 error))
            run_diff(plan, path->data, copy, error);
    g_unlink(copy);
    return !*error;
}

static char *staged_path(const char *path) {
    return g_strdup_printf("%s.tenure-%d", path, getpid());
}

/* Writes the new text beside the file, with its owner and mode. */
static bool stage(Plan *plan, const char *path, GBytes *text, GError **error) {
    g_autofree char *staged = staged_path(path), *present = NULL;
    size_t present_size, original_size;
    const char *original = plan_text(plan, path, &original_size);
    GStatBuf status;
    if (!g_file_get_contents(path, &present, &present_size, error))
        return false;
    if (present_size != original_size || memcmp(present, original, present_size) != 0)
        return error_set(error, "%s has changed since it was read", path);
    if (g_stat(path, &status) || !(status.st_mode & S_IWUSR) || g_access(path, W_OK))
        return error_set(error, "%s is read-only", path);
    if (!save(staged, text, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, error))
        return false;
    if ((chown(staged, status.st_uid, status.st_gid) && errno != EPERM) ||
        g_chmod(staged, status.st_mode))
        return error_set(error, "cannot set the mode of %s: %s", staged, g_strerror(errno));
    return true;
}

/* A header and the initialisers of its structs must change together, so nothing is renamed until
 * everything is written. */
bool draft_commit(Plan *plan, GHashTable *draft, GError **error) {
    g_autoptr(GList) paths = sorted_paths(draft);
    bool is_staged = true;
    for (GList *path = paths; path && is_staged; path = path->next)
        is_staged = stage(plan, path->data, g_hash_table_lookup(draft, path->data), error);
    g_prefix_error(error, "nothing was written: ");
    for (GList *path = paths; path; path = path->next) {
        g_autofree char *staged = staged_path(path->data);
        if (!is_staged)
            g_unlink(staged);
        else if (g_rename(staged, path->data))
            error_set(error, "cannot rename %s to %s: %s", staged, (char *)path->data,
                      g_strerror(errno));
    }
    return !*error;
}
