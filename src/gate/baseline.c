/* Matches findings with those recorded earlier, and keeps the record as JSON. */
#include "gate/baseline.h"

#include <string.h>

#include "base/error.h"
#include "base/paths.h"
#include "base/text_file.h"
#include "report/formats.h"
#include "report/identity.h"

#define VERSION_KEY "tenure-baseline"
enum { VERSION = 1 };

/* Entries that agree in everything are paired first. Of those left, one may have had its line
 * edited, or its function moved to another file. */
static const char *const finding_keys[][6] = {
    {"kind", "function", "message", "file", "code", NULL},
    {"kind", "function", "message", "file", NULL},
    {"kind", "function", "message", "code", NULL},
};
static const char *const error_keys[] = {"file", "message", NULL};
static const char *const unproved_keys[] = {"file", "function", NULL};

typedef struct {
    const Report *report;
    char *root;        /* paths are relative to it */
    GHashTable *names; /* absolute path -> relative one */
} Recorder;

static Recorder recorder_for(const Report *report, const char *folder) {
    return (Recorder){report, path_resolve(folder),
                      g_hash_table_new_full(NULL, NULL, NULL, g_free)};
}

static void recorder_clear(Recorder *recorder) {
    g_free(recorder->root);
    g_hash_table_unref(recorder->names);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Recorder, recorder_clear)

/* A system header is the same file for every checkout, so it keeps its absolute path. */
static json_t *file_name(Recorder *recorder, const char *file) {
    char *name = g_hash_table_lookup(recorder->names, file);
    if (!name) {
        g_autofree char *real = path_resolve(file);
        name = path_from(recorder->root, real);
        if (g_str_has_suffix(name, real)) {
            g_free(name);
            name = g_steal_pointer(&real);
        }
        g_hash_table_insert(recorder->names, (char *)file, name);
    }
    return json_text(name);
}

/* A message may name a type or a file by its path. */
static json_t *portable_message(const Recorder *recorder, const char *message) {
    g_autoptr(GString) text = g_string_new(message);
    g_autofree char *prefix = g_strconcat(recorder->root, "/", NULL);
    g_string_replace(text, prefix, "", 0);
    return json_text(text->str);
}

static json_t *record_findings(Recorder *recorder) {
    json_t *entries = json_array();
    for (size_t i = 0; i < recorder->report->findings->len; i++) {
        const Finding *finding = report_finding_at(recorder->report, i);
        g_autofree char *code = identity_code(recorder->report, finding->where);
        json_array_append_new(
            entries,
            json_pack("{so so ss so ss}", "file", file_name(recorder, finding->where.file),
                      "function", json_text(finding->function), "kind", finding->kind, "message",
                      portable_message(recorder, finding->message), "code", code));
    }
    return entries;
}

static json_t *record_error(Recorder *recorder, const Complaint *error) {
    return json_pack("{so so}", "file", file_name(recorder, error->where.file), "message",
                     portable_message(recorder, error->message));
}

static json_t *record_unproved(Recorder *recorder, const Skipped *skipped) {
    return json_pack("{so so}", "file", file_name(recorder, skipped->file), "function",
                     json_text(skipped->function));
}

/* NULL when the entry lacks one of the keys. */
static char *join_values(const json_t *entry, const char *const *keys) {
    g_autoptr(GString) joined = g_string_new(NULL);
    for (; *keys; keys++) {
        const char *value = json_string_value(json_object_get(entry, *keys));
        if (!value)
            return NULL;
        g_string_append_printf(joined, "%zu:%s", strlen(value), value);
    }
    return g_string_free(g_steal_pointer(&joined), FALSE);
}

static void free_queue(void *queue) {
    g_queue_free(queue);
}

/* The entries that are still unpaired: joined values -> GQueue of them. */
static GHashTable *index_entries(json_t *entries, const char *const *keys) {
    GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_queue);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        json_t *entry = json_array_get(entries, i);
        g_autofree char *key = join_values(entry, keys);
        if (!key)
            continue;
        GQueue *equals = g_hash_table_lookup(index, key);
        if (!equals)
            g_hash_table_insert(index, g_steal_pointer(&key), equals = g_queue_new());
        g_queue_push_tail(equals, entry);
    }
    return index;
}

/* Empties both entries of a pair, so that neither is paired again. */
static bool pair_entry(GHashTable *index, json_t *entry, const char *const *keys) {
    g_autofree char *key = join_values(entry, keys);
    GQueue *equals = key ? g_hash_table_lookup(index, key) : NULL;
    if (!equals || g_queue_is_empty(equals))
        return false;
    json_object_clear(g_queue_pop_head(equals));
    json_object_clear(entry);
    return true;
}

typedef struct {
    json_t *entries; /* one for each finding */
    size_t next;
} Cursor;

static bool was_paired(const Finding *finding G_GNUC_UNUSED, void *data) {
    Cursor *cursor = data;
    return json_object_size(json_array_get(cursor->entries, cursor->next++)) == 0;
}

static void drop_old_findings(Report *report, Recorder *recorder, json_t *old) {
    json_auto_t *current = record_findings(recorder);
    for (size_t round = 0; round < G_N_ELEMENTS(finding_keys); round++) {
        g_autoptr(GHashTable) index = index_entries(old, finding_keys[round]);
        for (size_t i = 0; i < json_array_size(current); i++)
            pair_entry(index, json_array_get(current, i), finding_keys[round]);
    }
    report->old_count += report_drop_findings(report, was_paired, &(Cursor){current, 0});
}

typedef struct {
    Recorder *recorder;
    GHashTable *index;
} OldErrors;

static bool is_old_error(const Complaint *error, void *data) {
    OldErrors *old = data;
    json_auto_t *entry = record_error(old->recorder, error);
    return pair_entry(old->index, entry, error_keys);
}

static void excuse_old_failures(Report *report, Recorder *recorder, const json_t *baseline) {
    g_autoptr(GHashTable) errors = index_entries(json_object_get(baseline, "errors"), error_keys);
    report->old_error_count +=
        report_drop_errors(report, is_old_error, &(OldErrors){recorder, errors});
    g_autoptr(GHashTable) unproved =
        index_entries(json_object_get(baseline, "unproved"), unproved_keys);
    for (size_t i = 0; i < report->skipped->len; i++) {
        Skipped *skipped = &g_array_index(report->skipped, Skipped, i);
        json_auto_t *entry = skipped->is_failure ? record_unproved(recorder, skipped) : NULL;
        if (entry && pair_entry(unproved, entry, unproved_keys))
            skipped->is_failure = false;
    }
}

static bool check_list(const json_t *baseline, const char *name, const char *const *keys,
                       GError **error) {
    const json_t *entries = json_object_get(baseline, name);
    if (!json_is_array(entries))
        return error_set(error, "it has no list of `%s`", name);
    for (size_t i = 0; i < json_array_size(entries); i++)
        for (const char *const *key = keys; *key; key++)
            if (!json_is_string(json_object_get(json_array_get(entries, i), *key)))
                return error_set(error, "entry %zu of `%s` has no `%s`", i + 1, name, *key);
    return true;
}

static bool check_baseline(const json_t *baseline, GError **error) {
    const json_t *version = json_object_get(baseline, VERSION_KEY);
    if (!json_is_integer(version))
        return error_set(error, "this is not a baseline; --write-baseline makes one");
    if (json_integer_value(version) != VERSION)
        return error_set(error, "it has version %lld, and this tenure reads version %d",
                         (long long)json_integer_value(version), VERSION);
    return check_list(baseline, "findings", finding_keys[0], error) &&
           check_list(baseline, "errors", error_keys, error) &&
           check_list(baseline, "unproved", unproved_keys, error);
}

bool baseline_apply(Report *report, const char *path, GError **error) {
    g_autofree char *text = text_file_read(path, error);
    if (!text)
        return false;
    json_error_t syntax;
    json_auto_t *baseline = json_loads(text, JSON_REJECT_DUPLICATES, &syntax);
    if (!baseline)
        return error_set(error, "%s:%d:%d: %s", path, syntax.line, syntax.column, syntax.text);
    if (!check_baseline(baseline, error)) {
        g_prefix_error(error, "%s: ", path);
        return false;
    }
    g_autofree char *folder = g_path_get_dirname(path);
    g_auto(Recorder) recorder = recorder_for(report, folder);
    drop_old_findings(report, &recorder, json_object_get(baseline, "findings"));
    excuse_old_failures(report, &recorder, baseline);
    return true;
}

void baseline_subtract(Report *report, const Report *earlier) {
    g_auto(Recorder) before = recorder_for(earlier, ".");
    g_auto(Recorder) now = recorder_for(report, ".");
    json_auto_t *old = record_findings(&before);
    drop_old_findings(report, &now, old);
}

static int compare_lines(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* One entry a line, in an order that moved lines do not change, so that the file merges well. */
static void append_list(GString *out, const char *name, json_t *entries) {
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(free);
    for (size_t i = 0; i < json_array_size(entries); i++)
        g_ptr_array_add(lines, json_dumps(json_array_get(entries, i), 0));
    json_decref(entries);
    g_ptr_array_sort(lines, compare_lines);
    g_string_append_printf(out, ",\n  \"%s\": [", name);
    for (size_t i = 0; i < lines->len; i++)
        g_string_append_printf(out, "%s\n    %s", i ? "," : "", (char *)lines->pdata[i]);
    g_string_append(out, "\n  ]");
}

/* A baseline that a merge has damaged may be replaced too. */
static bool may_replace(const char *path, GError **error) {
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return error_set(error, "%s: a baseline must be a plain file", path);
    g_autofree char *text = text_file_read(path, NULL);
    return (text && (!*text || strstr(text, "\"" VERSION_KEY "\":"))) ||
           error_set(error, "%s: this is not a baseline, so it is not replaced", path);
}

bool baseline_write(const Report *report, const char *path, GError **error) {
    if (!may_replace(path, error))
        return false;
    g_autofree char *folder = g_path_get_dirname(path);
    g_auto(Recorder) recorder = recorder_for(report, folder);
    json_t *errors = json_array(), *unproved = json_array();
    for (size_t i = 0; i < report->errors->len; i++)
        json_array_append_new(
            errors, record_error(&recorder, &g_array_index(report->errors, Complaint, i)));
    for (size_t i = 0; i < report->skipped->len; i++) {
        const Skipped *skipped = &g_array_index(report->skipped, Skipped, i);
        if (skipped->is_failure)
            json_array_append_new(unproved, record_unproved(&recorder, skipped));
    }
    g_autoptr(GString) out = g_string_new(NULL);
    g_string_printf(out, "{\n  \"" VERSION_KEY "\": %d", VERSION);
    append_list(out, "findings", record_findings(&recorder));
    append_list(out, "errors", errors);
    append_list(out, "unproved", unproved);
    g_string_append(out, "\n}\n");
    g_autofree char *real = path_resolve(path);
    return g_file_set_contents(real, out->str, (gssize)out->len, error);
}
