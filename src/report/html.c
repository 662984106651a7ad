/* The report as one page that needs no other file.
 *
 * Users' text reaches the page only as JSON in a data block, and page.js sets it only as text.
 */
#include <string.h>

#include "report/display.h"
#include "report/entries.h"
#include "report/formats.h"
#include "report/identity.h"

extern const char embedded_page_html[], embedded_page_css[], embedded_page_js[];

enum { CONTEXT_LINES = 40, WIDEST_LINE = 400 };

static json_t *shown_text(Text text) {
    g_autofree char *shown = display_text(text);
    return json_string(shown);
}

static json_t *shown_string(const char *text) {
    return text ? shown_text((Text){text, strlen(text)}) : json_null();
}

/* Adds the lines around a step to `files`: name -> line number -> text. */
static void add_context(const Report *report, Location where, const char *name, json_t *files) {
    json_t *lines = json_object_get(files, name);
    if (!lines)
        json_object_set_new(files, name, lines = json_object());
    uint32_t first = where.line > CONTEXT_LINES ? where.line - CONTEXT_LINES : 1;
    uint32_t last =
        MIN(where.line + CONTEXT_LINES, sources_line_count(report->sources, where.file));
    for (uint32_t line = first; line <= last; line++) {
        char key[16];
        snprintf(key, sizeof key, "%u", line);
        if (!json_object_get(lines, key)) {
            Text text = sources_line(report->sources, where.file, line);
            json_object_set_new(lines, key, shown_text(display_head(text, WIDEST_LINE)));
        }
    }
}

static json_t *step_to_json(const Report *report, Note step, json_t *files) {
    g_autofree char *name = display_string(sources_name(report->sources, step.where.file));
    add_context(report, step.where, name, files);
    Excerpt excerpt = sources_excerpt(report->sources, step.where);
    json_t *parts = json_pack("[ooo]", shown_text(display_tail(excerpt.before, WIDEST_LINE)),
                              shown_text(display_head(excerpt.marked, WIDEST_LINE)),
                              shown_text(display_head(excerpt.after, WIDEST_LINE)));
    return json_pack("{ss sI sI so so}", "file", name, "line", (json_int_t)step.where.line, "depth",
                     (json_int_t)step.depth, "message", shown_string(step.message), "parts", parts);
}

static json_t *exit_to_json(const Report *report, const Finding *finding, json_t *files) {
    json_t *steps = json_array();
    for (uint32_t i = 0; i < finding_step_count(finding); i++)
        json_array_append_new(steps, step_to_json(report, finding_step(finding, i), files));
    return json_pack("{so sI so so}", "steps", steps, "fault",
                     (json_int_t)finding_fault_step(finding), "note",
                     shown_string(finding_remark(finding)), "help", shown_string(finding->help));
}

/* The page steps through them as through a path that has no fault. */
static json_t *affected_to_json(const Report *report, const Finding *finding, json_t *files) {
    json_t *steps = json_array();
    for (uint32_t i = 0; i < finding->affected_count; i++) {
        const Affected *place = &finding->affected[i];
        g_autofree char *text = g_strdup_printf("in `%s`%s%s", place->function,
                                                *place->message ? ", " : "", place->message);
        json_array_append_new(steps, step_to_json(report, (Note){place->where, text, 0}, files));
    }
    return json_pack("{so}", "steps", steps);
}

static json_t *patch_to_json(const CheckedPatch *patch) {
    json_t *lines = json_array();
    g_auto(GStrv) parts = g_strsplit_set(patch->diff, "\r\n", -1);
    for (char **part = parts; *part; part++)
        if (**part)
            json_array_append_new(lines, shown_string(*part));
    return lines;
}

static json_t *finding_to_json(Recorder *recorder, const Finding *finding, const char *fingerprint,
                               json_t *files) {
    const Report *report = recorder->report;
    json_t *paths = json_array(), *entries = json_array();
    for (uint32_t i = 0; i <= finding->other_exit_count; i++) {
        const Finding *each = i ? &finding->other_exits[i - 1] : finding;
        json_array_append_new(paths, exit_to_json(report, each, files));
        json_array_append_new(entries, record_exit(recorder, each));
    }
    if (finding->affected_count)
        json_array_append_new(paths, affected_to_json(report, finding, files));
    json_t *object = json_pack("{ss ss ss ss so so}", "id", fingerprint, "kind", finding->kind,
                               "rank", rank_name(finding->rank), "tier", tier_name(finding->tier),
                               "paths", paths, "entries", entries);
    json_object_set_new(object, "function", shown_string(finding->function));
    json_object_set_new(object, "message", shown_string(finding->message));
    g_autofree char *affected = format_affected(report, finding);
    json_object_set_new(object, "affected", shown_string(affected));
    if (finding->patch)
        json_object_set_new(object, "patch", patch_to_json(finding->patch));
    return object;
}

/* What the page needs to save a baseline that can take the place of the one in use. */
static json_t *baseline_to_json(Recorder *recorder) {
    const Report *report = recorder->report;
    json_t *skipped = json_array();
    for (size_t i = 0; report->baseline && i < report->skipped->len; i++)
        if (g_array_index(report->skipped, Skipped, i).is_old)
            json_array_append_new(
                skipped, record_skipped(recorder, &g_array_index(report->skipped, Skipped, i)));
    const char *name =
        report->baseline ? sources_name(report->sources, report->baseline) : "tenure-baseline.json";
    return json_pack("{s[si] so ss? so}", "version", BASELINE_VERSION_KEY, BASELINE_VERSION, "name",
                     shown_string(name), "text", report->baseline_text, "skipped", skipped);
}

static GString *page_data(const Report *report) {
    g_autofree char *folder = g_path_get_dirname(report->baseline ?: ".");
    g_auto(Recorder) recorder = recorder_for(report, folder);
    g_auto(GStrv) fingerprints = identity_fingerprints(report);
    json_t *findings = json_array(), *files = json_object();
    for (size_t i = 0; i < report->findings->len; i++)
        json_array_append_new(findings, finding_to_json(&recorder, report_finding_at(report, i),
                                                        fingerprints[i], files));
    g_autoptr(GString) summary = g_string_new(NULL);
    g_autoptr(GString) gaps = g_string_new(NULL);
    format_summary(report, summary);
    format_complaints(report, false, gaps);
    format_skipped(report, gaps);
    GString *data = g_string_new(NULL);
    json_append(data,
                json_pack("{ss ss so so so}", "summary", summary->str, "gaps", gaps->str,
                          "findings", findings, "files", files, "baseline",
                          baseline_to_json(&recorder)),
                JSON_COMPACT);
    return data;
}

/* Copies the template up to the next `@@`, and returns what follows that. */
static const char *copy_to_slot(const char *template, GString *out) {
    const char *slot = strstr(template, "@@");
    g_string_append_len(out, template, slot - template);
    return slot + strlen("@@");
}

void format_html(const Report *report, GString *out) {
    g_autoptr(GString) data = page_data(report);
    const char *rest = copy_to_slot(embedded_page_html, out);
    g_string_append(out, embedded_page_css);
    rest = copy_to_slot(rest, out);
    /* Only `<` can end a data block, and JSON has it only inside strings. */
    for (const char *c = data->str; *c; c++) {
        if (*c == '<')
            g_string_append(out, "\\u003c");
        else
            g_string_append_c(out, *c);
    }
    rest = copy_to_slot(rest, out);
    g_string_append(out, embedded_page_js);
    g_string_append(out, rest);
}
