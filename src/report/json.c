/* The report as JSON. docs/outputs.md describes each key. */
#include <string.h>

#include "report/formats.h"
#include "report/identity.h"

json_t *json_text(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

json_t *json_base64_unless_text(const char *bytes) {
    if (g_utf8_validate(bytes, -1, NULL))
        return NULL;
    g_autofree char *encoded = g_base64_encode((const guchar *)bytes, strlen(bytes));
    return json_string(encoded);
}

static int append_bytes(const char *bytes, size_t size, void *out) {
    g_string_append_len(out, bytes, (gssize)size);
    return 0;
}

void json_append(GString *out, json_t *value, size_t flags) {
    json_dump_callback(value, append_bytes, out, flags);
    json_decref(value);
    g_string_append_c(out, '\n');
}

static json_t *file_to_json(const Report *report, const char *file) {
    return json_text(sources_name(report->sources, file));
}

static json_t *note_to_json(const Report *report, Note note) {
    return json_pack("{so sI sI so}", "file", file_to_json(report, note.where.file), "line",
                     (json_int_t)note.where.line, "column", (json_int_t)note.where.column,
                     "message", json_text(note.message));
}

static json_t *notes_to_json(const Report *report, const Finding *finding) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < finding->note_count; i++) {
        json_t *note = note_to_json(report, finding->notes[i]);
        json_object_set_new(note, "depth", json_integer(finding->notes[i].depth));
        json_array_append_new(list, note);
    }
    return list;
}

static json_t *affected_to_json(const Report *report, const Finding *finding) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < finding->affected_count; i++) {
        const Affected *affected = &finding->affected[i];
        json_t *place = note_to_json(report, (Note){affected->where, affected->message, 0});
        json_object_set_new(place, "function", json_text(affected->function));
        json_array_append_new(list, place);
    }
    return list;
}

static json_t *exits_to_json(const Report *report, const Finding *finding) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < finding->other_exit_count; i++) {
        const Finding *other = &finding->other_exits[i];
        Note fault = finding_step(other, finding_fault_step(other));
        fault.where = finding_other_place(finding, i);
        json_t *place = note_to_json(report, fault);
        json_object_set_new(place, "tier", json_string(tier_name(other->tier)));
        json_array_append_new(list, place);
    }
    return list;
}

static json_t *finding_to_json(const Report *report, const Finding *finding,
                               const char *fingerprint) {
    json_t *object = json_pack("{ss}", "kind", finding->kind);
    json_object_update_new(object,
                           note_to_json(report, (Note){finding->where, finding->message, 0}));
    json_object_set_new(object, "function", json_text(finding->function));
    json_object_set_new(object, "label", json_text(finding->label));
    json_object_set_new(object, "help", finding->help ? json_text(finding->help) : json_null());
    json_object_set_new(object, "rank", json_string(rank_name(finding->rank)));
    json_object_set_new(object, "tier", json_string(tier_name(finding->tier)));
    json_object_set_new(object, "object",
                        finding->object ? json_text(finding->object) : json_null());
    json_object_set_new(object, "fingerprint", json_string(fingerprint));
    json_object_set_new(object, "notes", notes_to_json(report, finding));
    json_object_set_new(object, "other_exits", exits_to_json(report, finding));
    json_object_set_new(object, "affected", affected_to_json(report, finding));
    if (finding->patch)
        json_object_update_new(object, json_pack("{so so*}", "patch",
                                                 json_text(finding->patch->diff), "patch_base64",
                                                 json_base64_unless_text(finding->patch->diff)));
    return object;
}

static json_t *skipped_to_json(const Report *report) {
    json_t *list = json_array();
    for (size_t i = 0; i < report->skipped->len; i++) {
        const Skipped *skipped = &g_array_index(report->skipped, Skipped, i);
        json_array_append_new(list, json_pack("{so so so sb}", "file",
                                              file_to_json(report, skipped->file), "function",
                                              json_text(skipped->function), "reason",
                                              json_text(skipped->reason), "old", skipped->is_old));
    }
    return list;
}

static json_t *complaints_to_json(const Report *report, const GArray *complaints) {
    json_t *list = json_array();
    for (size_t i = 0; i < complaints->len; i++) {
        const Complaint *complaint = &g_array_index(complaints, Complaint, i);
        Note note = {complaint->where, complaint->message, 0};
        json_array_append_new(list, note_to_json(report, note));
    }
    return list;
}

static json_t *report_to_json(const Report *report) {
    g_auto(GStrv) fingerprints = identity_fingerprints(report);
    json_t *findings = json_array();
    for (size_t i = 0; i < report->findings->len; i++)
        json_array_append_new(
            findings, finding_to_json(report, report_finding_at(report, i), fingerprints[i]));
    json_t *object = json_object();
    json_object_set_new(object, "files", json_integer((json_int_t)report->file_count));
    json_object_set_new(object, "files_not_in_database",
                        json_integer((json_int_t)report->unbuilt_file_count));
    json_object_set_new(object, "cxx_files", json_integer((json_int_t)report->cxx_file_count));
    json_object_set_new(object, "functions", json_integer((json_int_t)report->function_count));
    json_object_set_new(object, "coverage", coverage_to_json(&report->coverage));
    json_object_set_new(object, "findings", findings);
    json_object_set_new(object, "skipped", skipped_to_json(report));
    json_object_set_new(object, "errors", complaints_to_json(report, report->errors));
    json_object_set_new(object, "warnings", complaints_to_json(report, report->warnings));
    json_object_set_new(object, "suppressed", json_integer((json_int_t)report->suppressed_count));
    json_object_set_new(object, "old", json_integer((json_int_t)report->old_count));
    for (Tier tier = TIER_MINOR; tier <= TIER_DOUBTFUL; tier++)
        json_object_set_new(object, tier_name(tier),
                            json_integer((json_int_t)report->unlisted_counts[tier]));
    return object;
}

void format_json(const Report *report, GString *out) {
    json_append(out, report_to_json(report), JSON_INDENT(2));
}
