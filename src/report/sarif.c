/* The report as SARIF 2.1.0: a result with a code flow for each finding, and a notification for
 * whatever was not analysed. It keeps to what GitHub reads, which rejects a whole file for one list
 * that is too long. */
#include <string.h>

#include "base/paths.h"
#include "report/formats.h"
#include "report/identity.h"
#include "report/kinds.h"
#include "report/manual.h"

#define SCHEMA                                                                                     \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
#define ROOT "%SRCROOT%"

enum { MOST_RESULTS = 25000, MOST_SHOWN_RESULTS = 5000, MOST_STEPS = 1000, MOST_RELATED = 99 };

typedef struct {
    const Report *report;
    char *root;        /* without symbolic links */
    json_t *artifacts; /* by the address of the file's name */
} Log;

/* In SARIF's plain text, `{0}` is a placeholder and `[a](b)` is a link. */
static void append_escaped(GString *out, const char *text, bool has_links) {
    has_links |= strstr(text, "](") != NULL;
    for (const char *c = text; *c; c++) {
        if (*c == '{' || *c == '}')
            g_string_append_c(out, *c);
        else if (has_links && strchr("[]\\", *c))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *c);
    }
}

static json_t *message(const char *text) {
    g_autoptr(GString) escaped = g_string_new(NULL);
    append_escaped(escaped, text, false);
    return json_pack("{so}", "text", json_text(escaped->str));
}

static json_t *uri(const char *scheme, const char *path, const char *end) {
    g_autofree char *escaped = g_uri_escape_string(path, "/", FALSE);
    return json_sprintf("%s%s%s", scheme, escaped, end);
}

/* GitHub takes a relative path to start at the top of the repository, whatever its base says. */
static char *find_root(const Report *report) {
    const char *here = sources_current_folder(report->sources);
    char *top = path_repository_top(here);
    if (!top && report->findings->len)
        top = path_repository_top(report_finding_at(report, 0)->where.file);
    return top ?: path_resolve(here);
}

static json_t *artifact(Log *log, const char *file) {
    g_autofree char *key = g_strdup_printf("%p", (const void *)file);
    if (!json_object_get(log->artifacts, key)) {
        g_autofree char *real = path_resolve(file);
        const char *name = path_below(log->root, real) ?: path_below(log->root, file);
        json_object_set_new(log->artifacts, key,
                            name ? json_pack("{so ss}", "uri", uri("", name, ""), "uriBaseId", ROOT)
                                 : json_pack("{so}", "uri", uri("file://", file, "")));
    }
    return json_incref(json_object_get(log->artifacts, key));
}

static json_t *region(Sources *sources, Location where) {
    Excerpt excerpt = sources_excerpt(sources, where);
    json_t *object = json_pack("{sI}", "startLine", (json_int_t)where.line);
    if (excerpt.marked.length) {
        size_t start = sources_count_characters(sources, where.file, excerpt.before) + 1;
        size_t end = start + sources_count_characters(sources, where.file, excerpt.marked);
        json_object_set_new(object, "startColumn", json_integer((json_int_t)start));
        json_object_set_new(object, "endColumn", json_integer((json_int_t)end));
    }
    return object;
}

/* The function and the text may be NULL. */
static json_t *location(Log *log, Location where, const char *function, const char *text) {
    json_t *object = json_pack("{s{so so*} so*}", "physicalLocation", "artifactLocation",
                               artifact(log, where.file), "region",
                               where.line ? region(log->report->sources, where) : NULL, "message",
                               text ? message(text) : NULL);
    if (function)
        json_object_set_new(
            object, "logicalLocations",
            json_pack("[{so ss}]", "name", json_text(function), "kind", "function"));
    return object;
}

/* A path that is too long keeps its start, and what follows the fault as far as there is room. */
static json_t *code_flow(Log *log, const Finding *finding) {
    json_t *steps = json_array();
    uint32_t fault = finding_fault_step(finding);
    for (uint32_t i = 0; i < finding_step_count(finding); i++) {
        if (i != fault && json_array_size(steps) + (i < fault) >= MOST_STEPS)
            continue;
        Note step = finding_step(finding, i);
        json_array_append_new(steps, json_pack("{so ss sI}", "location",
                                               location(log, step.where, NULL, step.message),
                                               "importance", i == fault ? "essential" : "important",
                                               "nestingLevel", (json_int_t)step.depth));
    }
    return json_pack("{s[{so}]}", "threadFlows", "locations", steps);
}

/* GitHub shows a related location only where the message links to it. */
static void relate(Log *log, json_t *list, GString *text, const char *lead, const Affected *place) {
    size_t id = json_array_size(list) + 1;
    if (id > MOST_RELATED)
        return;
    json_t *object =
        location(log, place->where, place->function, *place->message ? place->message : NULL);
    json_object_set_new(object, "id", json_integer((json_int_t)id));
    json_array_append_new(list, object);
    g_string_append_printf(text, "%s[", lead);
    g_autofree char *name = g_path_get_basename(place->where.file);
    append_escaped(text, name, true);
    g_string_append_printf(text, ":%u](%zu)", place->where.line, id);
}

static json_int_t column_of(Sources *sources, Location where) {
    Text before = {sources_line(sources, where.file, where.line).start, where.column - 1};
    return (json_int_t)sources_count_characters(sources, where.file, before) + 1;
}

/* As text, a byte that is not UTF-8 would change when the patch is applied. */
static json_t *content(const char *bytes) {
    json_t *binary = json_base64_unless_text(bytes);
    return binary ? json_pack("{so}", "binary", binary) : json_pack("{ss}", "text", bytes);
}

static json_t *fixes(Log *log, const Finding *finding) {
    Sources *sources = log->report->sources;
    const CheckedPatch *patch = finding->patch;
    json_t *list = json_array();
    for (const PatchPart *part = patch->parts; part < patch->parts + patch->part_count; part++)
        json_array_append_new(list, json_pack("{s{sI sI sI sI} so}", "deletedRegion", "startLine",
                                              (json_int_t)part->start.line, "startColumn",
                                              column_of(sources, part->start), "endLine",
                                              (json_int_t)part->end.line, "endColumn",
                                              column_of(sources, part->end), "insertedContent",
                                              content(part->text)));
    return json_pack("[{so s[{so so}]}]", "description", message(finding->help), "artifactChanges",
                     "artifactLocation", artifact(log, finding->where.file), "replacements", list);
}

static void add_message(Log *log, const Finding *finding, json_t *object) {
    size_t related_count = finding->other_exit_count + finding->affected_count;
    g_autoptr(GString) plain = g_string_new(finding->message), text = g_string_new(NULL);
    if (finding_remark(finding))
        g_string_append_printf(plain, "\nnote: %s", finding_remark(finding));
    if (finding->help)
        g_string_append_printf(plain, "\nhelp: %s", finding->help);
    append_escaped(text, plain->str, related_count);
    json_auto_t *related = json_array();
    for (uint32_t i = 0; i < finding->other_exit_count; i++)
        relate(log, related, text, i ? ", " : "\nnote: also at ",
               &(Affected){finding_other_place(finding, i), finding->function, "and here too"});
    for (uint32_t i = 0; i < finding->affected_count; i++)
        relate(log, related, text, i ? ", " : "\nnote: this affects ", &finding->affected[i]);
    if (related_count > MOST_RELATED)
        g_string_append_printf(text, "\nnote: %zu more places are left out",
                               related_count - MOST_RELATED);
    json_object_set_new(object, "message", json_pack("{so}", "text", json_text(text->str)));
    if (related_count)
        json_object_set(object, "relatedLocations", related);
}

static json_t *result(Log *log, const Finding *finding, const char *fingerprint) {
    bool is_error = finding->tier == TIER_DEFAULT && finding->rank < RANK_LIKELY;
    json_t *object =
        json_pack("{ss ss}", "ruleId", finding->kind, "level", is_error ? "error" : "warning");
    add_message(log, finding, object);
    json_object_set_new(object, "locations",
                        json_pack("[o]", location(log, finding->where, finding->function, NULL)));
    if (finding->patch)
        json_object_set_new(object, "fixes", fixes(log, finding));
    json_object_set_new(object, "codeFlows", json_pack("[o]", code_flow(log, finding)));
    json_object_set_new(
        object, "partialFingerprints",
        json_pack("{ss ss}", "tenure/v1", fingerprint, "primaryLocationLineHash", fingerprint));
    json_object_set_new(object, "properties",
                        json_pack("{ss ss so*}", "tier", tier_name(finding->tier), "rank",
                                  rank_name(finding->rank), "object",
                                  finding->object ? json_text(finding->object) : NULL));
    return object;
}

static json_t *rule(const Kind *kind) {
    json_t *tags = json_pack("[s]", "correctness");
    if (kind->cwe)
        json_array_append_new(tags, json_sprintf("external/cwe/cwe-%u", kind->cwe));
    g_autofree char *text = manual_text(kind->name), *markdown = manual_markdown(kind->name);
    g_auto(GStrv) paragraphs = g_strsplit(text, "\n\n", 2);
    return json_pack("{ss s{ss} s{ss} s{ss ss} s{so}}", "id", kind->name, "shortDescription",
                     "text", kind->meaning, "fullDescription", "text",
                     g_strdelimit(paragraphs[0], "\n", ' '), "help", "text", text, "markdown",
                     markdown, "properties", "tags", tags);
}

/* `place` may be NULL. */
static void notify(json_t *list, const char *level, const char *text, json_t *place) {
    json_array_append_new(list, json_pack("{ss so so*}", "level", level, "message", message(text),
                                          "locations", place ? json_pack("[o]", place) : NULL));
}

static void notify_complaints(Log *log, const GArray *complaints, const char *level, json_t *list) {
    for (size_t i = 0; i < complaints->len; i++) {
        const Complaint *complaint = &g_array_index(complaints, Complaint, i);
        notify(list, level, complaint->message, location(log, complaint->where, NULL, NULL));
    }
}

char *format_sarif_excess(const Report *report) {
    guint count = report->findings->len;
    if (count > MOST_RESULTS)
        return g_strdup_printf(
            "the SARIF log has the first %d of %u findings, since GitHub rejects "
            "more; --format json has them all",
            MOST_RESULTS, count);
    return count > MOST_SHOWN_RESULTS
               ? g_strdup_printf("GitHub will show only %d of these %u findings",
                                 MOST_SHOWN_RESULTS, count)
               : NULL;
}

static json_t *invocation(Log *log) {
    const Report *report = log->report;
    json_t *list = json_array();
    notify_complaints(log, report->errors, "error", list);
    notify_complaints(log, report->warnings, "warning", list);
    for (size_t i = 0; i < report->skipped->len; i++) {
        const Skipped *skipped = &g_array_index(report->skipped, Skipped, i);
        g_autofree char *text =
            g_strdup_printf("skipped `%s`: %s", skipped->function, skipped->reason);
        notify(list, skipped->is_old ? "warning" : "error", text,
               location(log, (Location){.file = skipped->file}, skipped->function, NULL));
    }
    g_autofree char *excess = format_sarif_excess(report);
    if (excess)
        notify(list, "warning", excess, NULL);
    return json_pack("{sb so}", "executionSuccessful", !report_has_failed(report),
                     "toolExecutionNotifications", list);
}

void format_sarif(const Report *report, GString *out) {
    g_autofree char *root = find_root(report);
    json_auto_t *artifacts = json_object();
    Log log = {report, root, artifacts};
    g_auto(GStrv) fingerprints = identity_fingerprints(report);
    json_t *results = json_array(), *rules = json_array();
    for (size_t i = 0; i < MIN(report->findings->len, MOST_RESULTS); i++)
        json_array_append_new(results, result(&log, report_finding_at(report, i), fingerprints[i]));
    for (const Kind *kind = finding_kinds; kind->name; kind++)
        json_array_append_new(rules, rule(kind));
    json_t *run = json_pack("{s{s{ss ss so}}}", "tool", "driver", "name", "tenure", "version",
                            TENURE_VERSION, "rules", rules);
    json_object_set_new(run, "invocations", json_pack("[o]", invocation(&log)));
    json_object_set_new(run, "originalUriBaseIds",
                        json_pack("{s{so}}", ROOT, "uri",
                                  uri("file://", root, g_str_has_suffix(root, "/") ? "" : "/")));
    json_object_set_new(run, "columnKind", json_string("unicodeCodePoints"));
    json_object_set_new(run, "results", results);
    json_append(out, json_pack("{ss ss s[o]}", "$schema", SCHEMA, "version", "2.1.0", "runs", run),
                JSON_INDENT(2));
}
