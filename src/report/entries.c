#include "report/entries.h"

#include "base/paths.h"
#include "report/formats.h"
#include "report/identity.h"

enum { LONGEST_STATEMENT = 100 };

Recorder recorder_for(const Report *report, const char *folder) {
    return (Recorder){report, path_resolve(folder),
                      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
}

void recorder_clear(Recorder *recorder) {
    g_free(recorder->root);
    g_hash_table_unref(recorder->names);
}

/* A system header is the same file for every checkout, so it keeps its absolute path. */
const char *recorder_name(Recorder *recorder, const char *file) {
    char *name = g_hash_table_lookup(recorder->names, file);
    if (!name) {
        g_autofree char *real = path_resolve(file);
        g_autofree char *way = path_from(recorder->root, real);
        name = g_utf8_make_valid(g_str_has_suffix(way, real) ? real : way, -1);
        g_hash_table_insert(recorder->names, g_strdup(file), name);
    }
    return name;
}

/* A message may name a type or a file by its path. */
static json_t *portable_message(const Recorder *recorder, const char *message) {
    g_autoptr(GString) text = g_string_new(message);
    g_autofree char *prefix = g_strconcat(recorder->root, "/", NULL);
    g_string_replace(text, prefix, "", 0);
    return json_text(text->str);
}

static json_t *record_place(Recorder *recorder, const Affected *place, const char *kind) {
    g_autofree char *code = identity_code(recorder->report, place->where);
    return json_pack("{ss so ss* so ss}", "file", recorder_name(recorder, place->where.file),
                     "function", json_text(place->function), "kind", kind, "message",
                     portable_message(recorder, place->message), "code", code);
}

json_t *record_exit(Recorder *recorder, const Finding *finding) {
    json_t *entry = record_place(
        recorder, &(Affected){finding->where, finding->function, finding->message}, finding->kind);
    Surroundings around = sources_surroundings(recorder->report->sources,
                                               finding->jump.file ? finding->jump : finding->where);
    g_autofree char *guard = outline_squeeze(around.guard, LONGEST_STATEMENT);
    g_autofree char *after = outline_squeeze(around.after, LONGEST_STATEMENT);
    json_object_set_new(entry, "guard", json_string(guard));
    json_object_set_new(entry, "after", json_string(after));
    return entry;
}

json_t *record_affected(Recorder *recorder, const Affected *place) {
    return record_place(recorder, place, NULL);
}

json_t *record_error(Recorder *recorder, const Complaint *error) {
    return json_pack("{ss so}", "file", recorder_name(recorder, error->where.file), "message",
                     portable_message(recorder, error->message));
}

json_t *record_skipped(Recorder *recorder, const Skipped *skipped) {
    return json_pack("{ss so}", "file", recorder_name(recorder, skipped->file), "function",
                     json_text(skipped->function));
}
