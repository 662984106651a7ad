/* Reads and writes the baseline's file, and applies its three lists. */
#include "gate/baseline.h"

#include <string.h>

#include "base/error.h"
#include "base/paths.h"
#include "base/text_file.h"
#include "gate/pairing.h"

static const char *const finding_keys[] = {"kind", "function", "message", "file", "code", NULL};
static const char *const error_keys[] = {"file", "message", NULL};
static const char *const skipped_keys[] = {"file", "function", NULL};

/* An error without a line says that the file was not read at all, so it could hide anything. */
static bool can_be_old(const Complaint *error) {
    return error->where.line != 0;
}

static bool take_entry(GHashTable *index, const json_t *like, const char *const *keys) {
    GQueue *equals = entries_like(index, like, keys);
    json_t *entry = equals ? g_queue_pop_head(equals) : NULL;
    json_object_clear(entry);
    return entry != NULL;
}

typedef struct {
    Recorder *recorder;
    GHashTable *index;
} OldErrors;

static bool is_old_error(const Complaint *error, void *data) {
    OldErrors *old = data;
    json_auto_t *entry = record_error(old->recorder, error);
    return take_entry(old->index, entry, error_keys) && can_be_old(error);
}

/* Version 1 recorded only annotated functions, since no other failed a check. */
static void excuse_skipped(Report *report, Recorder *recorder, json_t *entries, bool has_all) {
    g_autoptr(GHashTable) index = entries_index(entries, skipped_keys);
    for (size_t i = 0; i < report->skipped->len; i++) {
        Skipped *skipped = &g_array_index(report->skipped, Skipped, i);
        json_auto_t *entry = record_skipped(recorder, skipped);
        skipped->is_old |=
            take_entry(index, entry, skipped_keys) || (!has_all && !skipped->is_annotated);
    }
}

static bool check_list(const json_t *baseline, const char *name, const char *const *keys,
                       GError **error) {
    const json_t *entries = json_object_get(baseline, name);
    if (!json_is_array(entries))
        return error_set(error, "it has no list of `%s`", name);
    for (size_t i = 0; i < json_array_size(entries); i++)
        for (const char *const *key = keys; *key; key++)
            if (!entry_text(json_array_get(entries, i), *key))
                return error_set(error, "entry %zu of `%s` has no `%s`", i + 1, name, *key);
    return true;
}

static json_int_t version_of(const json_t *baseline) {
    return json_integer_value(json_object_get(baseline, BASELINE_VERSION_KEY));
}

static const char *skipped_list(const json_t *baseline) {
    return version_of(baseline) == 1 ? "unproved" : "skipped";
}

static bool check_baseline(const json_t *baseline, GError **error) {
    if (!json_is_integer(json_object_get(baseline, BASELINE_VERSION_KEY)))
        return error_set(error, "this is not a baseline; --write-baseline makes one");
    if (version_of(baseline) < 1 || version_of(baseline) > BASELINE_VERSION)
        return error_set(error, "it has version %lld, and this tenure reads versions 1 to %d",
                         (long long)version_of(baseline), BASELINE_VERSION);
    return check_list(baseline, "findings", finding_keys, error) &&
           check_list(baseline, "errors", error_keys, error) &&
           check_list(baseline, skipped_list(baseline), skipped_keys, error);
}

static json_t *parse_baseline(const char *path, const char *text, GError **error) {
    json_error_t syntax;
    json_auto_t *baseline = json_loads(text, JSON_REJECT_DUPLICATES, &syntax);
    if (!baseline)
        error_set(error, "%s:%d:%d: %s", path, syntax.line, syntax.column, syntax.text);
    else if (check_baseline(baseline, error))
        return json_incref(baseline);
    else
        g_prefix_error(error, "%s: ", path);
    return NULL;
}

typedef struct {
    const Scope *scope;
    Recorder *recorder;
    GHashTable *analysed; /* the scope's files, as entries name them */
} Covering;

static bool is_covered(const char *name, void *data) {
    const Covering *coverage = data;
    g_autofree char *path = g_canonicalize_filename(name, coverage->recorder->root);
    return g_hash_table_contains(coverage->analysed, name) ||
           !g_file_test(path, G_FILE_TEST_EXISTS);
}

static char *describe_entry(const json_t *entry) {
    const char *function = entry_text(entry, "function"), *message = entry_text(entry, "message");
    if (function && message)
        return g_strdup_printf("in `%s`, %s", function, message);
    return function ? g_strdup_printf("`%s` is skipped", function) : g_strdup(message);
}

/* Left in the file, such an entry would answer its fault if that came back. */
static void warn_of_unused(Report *report, Location where, const json_t *entries,
                           Covering *coverage) {
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        const char *name = entry_text(entry, "file");
        if (!name || !is_covered(name, coverage))
            continue;
        g_autofree char *path = g_canonicalize_filename(name, coverage->recorder->root);
        g_autofree char *subject = describe_entry(entry);
        if (coverage->scope->is_asked(path, coverage->scope->context))
            report_warning(report, where, "an entry for %s answers nothing any more: %s", name,
                           subject);
    }
}

static bool has_first_version_entries(const json_t *baseline) {
    const json_t *entries = json_object_get(baseline, "findings");
    for (size_t i = 0; i < json_array_size(entries); i++)
        if (!entry_text(json_array_get(entries, i), "guard"))
            return true;
    return version_of(baseline) == 1;
}

bool baseline_apply(Report *report, const char *path, const Scope *scope, GError **error) {
    g_autofree char *text = text_file_read(path, error);
    json_auto_t *baseline = text ? parse_baseline(path, text, error) : NULL;
    if (!baseline)
        return false;
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    report_set_baseline(report, absolute, text);
    Location where = {.file = report->baseline};
    if (has_first_version_entries(baseline))
        report_warning(
            report, where,
            "this baseline is from an earlier tenure, and lets a new exit of an old leak "
            "pass; write it again with --write-baseline");

    g_autofree char *folder = g_path_get_dirname(path);
    g_auto(Recorder) recorder = recorder_for(report, folder);
    g_autoptr(GHashTable) analysed = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTableIter each;
    g_hash_table_iter_init(&each, scope->files);
    for (void *file; g_hash_table_iter_next(&each, &file, NULL);)
        g_hash_table_add(analysed, (char *)recorder_name(&recorder, file));
    Covering coverage = {scope, &recorder, analysed};

    json_t *lists[] = {json_object_get(baseline, "findings"), json_object_get(baseline, "errors"),
                       json_object_get(baseline, skipped_list(baseline))};
    Pairing pairing = {report, &recorder, lists[0], is_covered, &coverage};
    pair_exits(&pairing);
    pair_objects(&pairing);
    g_autoptr(GHashTable) errors = entries_index(lists[1], error_keys);
    report->old_error_count +=
        report_drop_errors(report, is_old_error, &(OldErrors){&recorder, errors});
    excuse_skipped(report, &recorder, lists[2], version_of(baseline) > 1);
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        warn_of_unused(report, where, lists[i], &coverage);
    return true;
}

static json_t *record_findings(Recorder *recorder) {
    json_t *entries = json_array();
    for (size_t i = 0; i < recorder->report->findings->len; i++) {
        const Finding *finding = report_finding_at(recorder->report, i);
        if (finding->answer != ANSWER_COMMENT)
            json_array_append_new(entries, record_exit(recorder, finding));
    }
    return entries;
}

static json_t *record_all_skipped(Recorder *recorder) {
    json_t *entries = json_array();
    const GArray *list = recorder->report->skipped;
    for (size_t i = 0; i < list->len; i++)
        json_array_append_new(entries, record_skipped(recorder, &g_array_index(list, Skipped, i)));
    return entries;
}

static bool is_any_file(const char *name G_GNUC_UNUSED, void *context G_GNUC_UNUSED) {
    return true;
}

void baseline_subtract(Report *report, const Report *earlier, GHashTable *renamed) {
    g_auto(Recorder) before = recorder_for(earlier, ".");
    g_auto(Recorder) now = recorder_for(report, ".");
    GHashTableIter each;
    g_hash_table_iter_init(&each, renamed);
    for (void *old, *new; g_hash_table_iter_next(&each, &old, &new);)
        g_hash_table_insert(before.names, g_strdup(old), g_strdup(recorder_name(&now, new)));
    json_auto_t *findings = record_findings(&before), *skipped = record_all_skipped(&before);
    pair_exits(&(Pairing){report, &now, findings, is_any_file, NULL});
    excuse_skipped(report, &now, skipped, true);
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
    return (text && (!*text || strstr(text, "\"" BASELINE_VERSION_KEY "\":"))) ||
           error_set(error, "%s: this is not a baseline, so it is not replaced", path);
}

bool baseline_write(const Report *report, const char *path, GError **error) {
    if (!may_replace(path, error))
        return false;
    g_autofree char *folder = g_path_get_dirname(path);
    g_auto(Recorder) recorder = recorder_for(report, folder);
    json_t *errors = json_array();
    for (size_t i = 0; i < report->errors->len; i++) {
        const Complaint *complaint = &g_array_index(report->errors, Complaint, i);
        if (can_be_old(complaint))
            json_array_append_new(errors, record_error(&recorder, complaint));
    }
    g_autoptr(GString) out = g_string_new(NULL);
    g_string_printf(out, "{\n  \"" BASELINE_VERSION_KEY "\": %d", BASELINE_VERSION);
    append_list(out, "findings", record_findings(&recorder));
    append_list(out, "errors", errors);
    append_list(out, "skipped", record_all_skipped(&recorder));
    g_string_append(out, "\n}\n");
    g_autofree char *real = path_resolve(path);
    return g_file_set_contents(real, out->str, (gssize)out->len, error);
}
