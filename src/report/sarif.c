/* The report as SARIF 2.1.0: a result with a code flow for each finding, and a notification for
 * whatever was not analysed. */
#include <string.h>

#include "base/text_file.h"
#include "report/formats.h"
#include "report/identity.h"
#include "report/kinds.h"

#define SCHEMA                                                                                     \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
#define ROOT "%SRCROOT%"

/* In SARIF's plain text, `{0}` is a placeholder and `[a](b)` is a link. */
static json_t *message(const char *text) {
    bool looks_like_link = strstr(text, "](") != NULL;
    g_autoptr(GString) escaped = g_string_new(NULL);
    for (const char *c = text; *c; c++) {
        if (*c == '{' || *c == '}')
            g_string_append_c(escaped, *c);
        else if (looks_like_link && strchr("[]\\", *c))
            g_string_append_c(escaped, '\\');
        g_string_append_c(escaped, *c);
    }
    return json_pack("{so}", "text", json_text(escaped->str));
}

static json_t *uri(const char *scheme, const char *path, const char *end) {
    g_autofree char *escaped = g_uri_escape_string(path, "/", FALSE);
    return json_sprintf("%s%s%s", scheme, escaped, end);
}

static json_t *artifact(const Report *report, const char *file) {
    const char *name = sources_name(report->sources, file);
    if (g_path_is_absolute(name))
        return json_pack("{so}", "uri", uri("file://", name, ""));
    return json_pack("{so ss}", "uri", uri("", name, ""), "uriBaseId", ROOT);
}

/* A byte-order mark is no character, and a byte that is not UTF-8 is one. */
static json_int_t count_characters(Text text) {
    if (!text.length)
        return 0;
    g_autofree char *valid = g_utf8_make_valid(text.start, (gssize)text.length);
    return g_utf8_strlen(valid, -1) - (text_mark_length(valid) != 0);
}

static json_t *region(const Report *report, Location where) {
    Excerpt excerpt = sources_excerpt(report->sources, where);
    json_t *object = json_pack("{sI}", "startLine", (json_int_t)where.line);
    if (excerpt.marked.length) {
        json_int_t start = count_characters(excerpt.before) + 1;
        json_object_set_new(object, "startColumn", json_integer(start));
        json_object_set_new(object, "endColumn",
                            json_integer(start + count_characters(excerpt.marked)));
    }
    return object;
}

static json_t *location(const Report *report, Location where, const char *function) {
    json_t *object = json_pack("{s{so so*}}", "physicalLocation", "artifactLocation",
                               artifact(report, where.file), "region",
                               where.line ? region(report, where) : NULL);
    if (function)
        json_object_set_new(
            object, "logicalLocations",
            json_pack("[{so ss}]", "name", json_text(function), "kind", "function"));
    return object;
}

static json_t *code_flow(const Report *report, const Finding *finding) {
    json_t *steps = json_array();
    for (uint32_t i = 0; i < finding_step_count(finding); i++) {
        Note step = finding_step(finding, i);
        json_t *place = location(report, step.where, NULL);
        json_object_set_new(place, "message", message(step.message));
        const char *importance = i == finding_fault_step(finding) ? "essential" : "important";
        json_array_append_new(steps, json_pack("{so ss sI}", "location", place, "importance",
                                               importance, "nestingLevel", (json_int_t)step.depth));
    }
    return json_pack("{s[{so}]}", "threadFlows", "locations", steps);
}

static json_t *related_locations(const Report *report, const Finding *finding) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < finding->affected_count; i++) {
        const Affected *affected = &finding->affected[i];
        json_t *place = location(report, affected->where, affected->function);
        json_object_set_new(place, "id", json_integer(i + 1));
        json_object_set_new(place, "message",
                            message(*affected->message ? affected->message : "this is affected"));
        json_array_append_new(list, place);
    }
    return list;
}

static json_t *result(const Report *report, const Finding *finding, const char *fingerprint) {
    g_autoptr(GString) text = g_string_new(finding->message);
    if (finding_remark(finding))
        g_string_append_printf(text, "\nnote: %s", finding_remark(finding));
    if (finding->help)
        g_string_append_printf(text, "\nhelp: %s", finding->help);
    bool is_error = finding->tier == TIER_DEFAULT && finding->rank < RANK_LIKELY;
    json_t *object =
        json_pack("{ss ss}", "ruleId", finding->kind, "level", is_error ? "error" : "warning");
    json_object_set_new(object, "message", message(text->str));
    json_object_set_new(object, "locations",
                        json_pack("[o]", location(report, finding->where, finding->function)));
    json_object_set_new(object, "codeFlows", json_pack("[o]", code_flow(report, finding)));
    json_object_set_new(object, "partialFingerprints", json_pack("{ss}", "tenure/v1", fingerprint));
    if (finding->affected_count)
        json_object_set_new(object, "relatedLocations", related_locations(report, finding));
    json_object_set_new(object, "properties",
                        json_pack("{ss ss so*}", "tier", tier_name(finding->tier), "rank",
                                  rank_name(finding->rank), "object",
                                  finding->object ? json_text(finding->object) : NULL));
    return object;
}

static json_t *rules(void) {
    json_t *list = json_array();
    for (const Kind *kind = finding_kinds; kind->name; kind++) {
        json_t *tags = json_pack("[s]", "correctness");
        if (kind->cwe)
            json_array_append_new(tags, json_sprintf("external/cwe/cwe-%u", kind->cwe));
        json_array_append_new(list, json_pack("{ss so s{so}}", "id", kind->name, "shortDescription",
                                              message(kind->meaning), "properties", "tags", tags));
    }
    return list;
}

static void notify(json_t *list, const char *level, const char *text, json_t *place) {
    json_array_append_new(list, json_pack("{ss so s[o]}", "level", level, "message", message(text),
                                          "locations", place));
}

static void notify_complaints(const Report *report, const GArray *complaints, const char *level,
                              json_t *list) {
    for (size_t i = 0; i < complaints->len; i++) {
        const Complaint *complaint = &g_array_index(complaints, Complaint, i);
        notify(list, level, complaint->message, location(report, complaint->where, NULL));
    }
}

static json_t *invocation(const Report *report) {
    json_t *list = json_array();
    notify_complaints(report, report->errors, "error", list);
    notify_complaints(report, report->warnings, "warning", list);
    for (size_t i = 0; i < report->skipped->len; i++) {
        const Skipped *skipped = &g_array_index(report->skipped, Skipped, i);
        g_autofree char *text =
            g_strdup_printf("skipped `%s`: %s", skipped->function, skipped->reason);
        notify(list, skipped->is_old ? "warning" : "error", text,
               location(report, (Location){.file = skipped->file}, skipped->function));
    }
    return json_pack("{sb so}", "executionSuccessful", !report_has_failed(report),
                     "toolExecutionNotifications", list);
}

void format_sarif(const Report *report, GString *out) {
    g_auto(GStrv) fingerprints = identity_fingerprints(report);
    json_t *results = json_array();
    for (size_t i = 0; i < report->findings->len; i++)
        json_array_append_new(results,
                              result(report, report_finding_at(report, i), fingerprints[i]));
    const char *folder = sources_current_folder(report->sources);
    json_t *root = uri("file://", folder, g_str_has_suffix(folder, "/") ? "" : "/");
    json_t *run = json_pack("{s{s{ss ss so}}}", "tool", "driver", "name", "tenure", "version",
                            TENURE_VERSION, "rules", rules());
    json_object_set_new(run, "invocations", json_pack("[o]", invocation(report)));
    json_object_set_new(run, "originalUriBaseIds", json_pack("{s{so}}", ROOT, "uri", root));
    json_object_set_new(run, "columnKind", json_string("unicodeCodePoints"));
    json_object_set_new(run, "results", results);
    json_append(out, json_pack("{ss ss s[o]}", "$schema", SCHEMA, "version", "2.1.0", "runs", run),
                JSON_INDENT(2));
}
