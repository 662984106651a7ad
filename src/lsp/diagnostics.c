/* Turns findings into diagnostics and code actions. */
#include "lsp/diagnostics.h"

#include <string.h>

#include "base/paths.h"
#include "base/text_file.h"
#include "fix/trial.h"
#include "report/formats.h"

enum { SEVERITY_ERROR = 1, SEVERITY_WARNING, SEVERITY_INFORMATION };

static json_t *diagnostic(const Workspace *workspace, Sources *sources, Location where,
                          int severity, const char *text) {
    return json_pack("{so si ss so}", "range", workspace_range(workspace, sources, where),
                     "severity", severity, "source", "tenure", "message", json_text(text));
}

static void relate(json_t *list, const Workspace *workspace, Sources *sources, Location where,
                   const char *text) {
    json_array_append_new(list, json_pack("{s{so so} so}", "location", "uri",
                                          workspace_uri(workspace, where.file), "range",
                                          workspace_range(workspace, sources, where), "message",
                                          json_text(text)));
}

static json_t *exit_diagnostic(const Workspace *workspace, Sources *sources, const Finding *exit) {
    int severity = exit->tier != TIER_DEFAULT ? SEVERITY_INFORMATION
                   : exit->rank < RANK_LEAKS  ? SEVERITY_ERROR
                                              : SEVERITY_WARNING;
    const char *remark = finding_remark(exit);
    g_autofree char *text = g_strjoin("; ", exit->message, remark, NULL);
    json_t *object = diagnostic(workspace, sources, exit->where, severity, text);
    json_t *related = json_array();
    for (uint32_t i = 0; i < finding_step_count(exit); i++) {
        Note step = finding_step(exit, i);
        relate(related, workspace, sources, step.where, step.message);
    }
    for (const Affected *place = exit->affected;
         place && place < exit->affected + exit->affected_count; place++)
        relate(related, workspace, sources, place->where,
               *place->message ? place->message : "this is affected");
    json_object_set_new(object, "code", json_string(exit->kind));
    json_object_set_new(object, "relatedInformation", related);
    return object;
}

static void add(json_t *diagnostics, const Workspace *workspace, const char *file, json_t *one) {
    g_autoptr(json_t) uri = workspace_uri(workspace, file);
    if (!json_object_get(diagnostics, json_string_value(uri)))
        json_object_set_new(diagnostics, json_string_value(uri), json_array());
    json_array_append_new(json_object_get(diagnostics, json_string_value(uri)), one);
}

void diagnostics_add_remark(json_t *diagnostics, const Workspace *workspace, Sources *sources,
                            Location where, const char *text) {
    if (where.file && g_path_is_absolute(where.file))
        add(diagnostics, workspace, where.file,
            diagnostic(workspace, sources, where, SEVERITY_INFORMATION, text));
}

/* The units' own files, and those with a function. */
static GHashTable *files_read(const LoadedProject *loaded) {
    GHashTable *files = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < loaded->unit_count; i++) {
        const Unit *unit = loaded->units[i];
        g_hash_table_add(files, (char *)unit_string(unit, unit->file));
        for (uint32_t j = 0; j < unit->bodies_count; j++)
            g_hash_table_add(
                files,
                (char *)unit_string(unit, unit_symbol(unit, unit->bodies[j].symbol)->span.file));
    }
    return files;
}

/* A path without symbolic links, among those that the units spell. */
static gboolean is_file(void *file, void *value G_GNUC_UNUSED, void *path) {
    g_autofree char *real = g_str_has_suffix(file, strrchr(path, '/')) ? path_resolve(file) : NULL;
    return !g_strcmp0(real, path);
}

static void add_to_focus(GHashTable *focus, GHashTable *files, const char *uri) {
    g_autofree char *path = uri_path(uri);
    char *file = path ? g_hash_table_find(files, is_file, path) : NULL;
    if (file)
        g_hash_table_add(focus, file);
}

GHashTable *files_in_focus(const Workspace *workspace, const json_t *published,
                           const LoadedProject *loaded) {
    g_autoptr(GHashTable) files = files_read(loaded);
    g_autoptr(GHashTable) focus = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTableIter each;
    g_hash_table_iter_init(&each, workspace->documents);
    for (const Document *document; g_hash_table_iter_next(&each, NULL, (void **)&document);) {
        if (document->is_published || !document_is_edited(document))
            continue;
        add_to_focus(focus, files, document->uri);
        const json_t *shown = json_object_get(published, document->uri);
        for (size_t i = 0; i < json_array_size(shown); i++) {
            const json_t *path = json_object_get(json_array_get(shown, i), "relatedInformation");
            for (size_t j = 0; j < json_array_size(path); j++)
                add_to_focus(
                    focus, files,
                    json_string_value(json_dig(json_array_get(path, j), "location", "uri", NULL)));
        }
    }
    return g_hash_table_size(focus) ? g_steal_pointer(&focus) : NULL;
}

static void add_gaps(json_t *all, const Workspace *workspace, const Report *report,
                     const LoadedProject *loaded) {
    for (size_t i = 0; i < report->errors->len; i++) {
        const Complaint *error = &g_array_index(report->errors, Complaint, i);
        g_autofree char *text = g_strconcat("not checked: ", error->message, NULL);
        diagnostics_add_remark(all, workspace, report->sources, error->where, text);
    }
    for (size_t i = 0; i < report->skipped->len; i++) {
        const Skipped *skipped = &g_array_index(report->skipped, Skipped, i);
        g_autofree char *text =
            g_strdup_printf("`%s` is not checked: %s", skipped->function, skipped->reason);
        if (!skipped->is_old)
            diagnostics_add_remark(all, workspace, report->sources,
                                   skipped_location(skipped, loaded), text);
    }
    g_autoptr(GHashTable) files = files_read(loaded);
    GHashTableIter each;
    g_hash_table_iter_init(&each, workspace->documents);
    for (const Document *document; g_hash_table_iter_next(&each, NULL, (void **)&document);)
        if (!json_object_get(all, document->uri) && g_str_has_suffix(document->path, ".c") &&
            !g_hash_table_find(files, is_file, document->path))
            diagnostics_add_remark(
                all, workspace, report->sources, (Location){.file = document->path},
                "not checked: the compilation database lacks this file, or tenure.ini excludes it");
}

json_t *diagnostics_of(const Workspace *workspace, const Report *report,
                       const LoadedProject *loaded) {
    json_t *all = json_object();
    for (size_t i = 0; i < report->findings->len; i++) {
        const Finding *finding = report_finding_at(report, i);
        for (uint32_t j = 0; j < finding_exit_count(finding); j++) {
            const Finding *exit = finding_exit_at(finding, j);
            add(all, workspace, exit->where.file,
                exit_diagnostic(workspace, report->sources, exit));
        }
    }
    for (size_t i = 0; i < report->warnings->len; i++) {
        const Complaint *warning = &g_array_index(report->warnings, Complaint, i);
        if (warning->where.line)
            diagnostics_add_remark(all, workspace, report->sources, warning->where,
                                   warning->message);
    }
    add_gaps(all, workspace, report, loaded);
    return all;
}

static json_int_t line_of(const json_t *range, const char *end) {
    return json_integer_value(json_object_get(json_object_get(range, end), "line"));
}

bool ranges_share_line(const json_t *a, const json_t *b) {
    return line_of(a, "start") <= line_of(b, "end") && line_of(b, "start") <= line_of(a, "end");
}

typedef struct {
    const Workspace *workspace;
    const Document *document;
    const json_t *range;
} Selection;

static bool is_selected(const Selection *selection, Location where) {
    return line_of(selection->range, "start") < where.line &&
           where.line <= line_of(selection->range, "end") + 1 &&
           workspace_find_file(selection->workspace, where.file) == selection->document;
}

static bool is_elsewhere(const Finding *finding, void *selection) {
    for (uint32_t i = 0; i < finding_exit_count(finding); i++)
        if (is_selected(selection, finding_exit_at(finding, i)->where))
            return false;
    return true;
}

void keep_findings_in(Report *report, const Workspace *workspace, const Document *document,
                      const json_t *range) {
    report_drop_findings(report, is_elsewhere, &(Selection){workspace, document, range});
}

static json_t *action(const Selection *selection, Sources *sources, const Finding *exit,
                      const char *title, const CheckedPatch *patch) {
    const Workspace *workspace = selection->workspace;
    const Document *document = selection->document;
    json_t *edits = json_array();
    for (const PatchPart *part = patch->parts; part < patch->parts + patch->part_count; part++)
        json_array_append_new(edits,
                              json_pack("{s{so so} so}", "range", "start",
                                        workspace_position(workspace, sources, part->start), "end",
                                        workspace_position(workspace, sources, part->end),
                                        "newText", json_text(part->text)));
    json_t *edit = workspace->takes_versioned_edits
                       ? json_pack("{s[{s{ss sI} so}]}", "documentChanges", "textDocument", "uri",
                                   document->uri, "version", document->version, "edits", edits)
                       : json_pack("{s{so}}", "changes", document->uri, edits);
    return json_pack("{so ss s[o] so}", "title", json_text(title), "kind", "quickfix",
                     "diagnostics", exit_diagnostic(workspace, sources, exit), "edit", edit);
}

static json_t *patch_action(const Selection *selection, Sources *sources, const Finding *finding,
                            const Finding *exit) {
    g_autofree char *title = g_strdup(finding->help);
    *title = g_ascii_toupper(*title);
    json_t *object = action(selection, sources, exit, title, finding->patch);
    json_object_set_new(object, "isPreferred", json_true());
    return object;
}

/* Not where the line continues another, or may start inside a comment. */
static bool has_room_above(Sources *sources, Location where) {
    Text above = sources_line(sources, where.file, where.line - 1);
    Text before = sources_excerpt(sources, where).before;
    const char *close = memmem(before.start, before.length, "*/", 2);
    return !(above.length && above.start[above.length - 1] == '\\') &&
           (!close || memmem(before.start, close - before.start, "/*", 2));
}

static json_t *comment_action(const Selection *selection, Sources *sources, const Finding *exit) {
    Location start = exit->where;
    Text line = sources_line(sources, start.file, start.line);
    if (!line.start)
        return NULL;
    const char *file = sources_text(sources, start.file).start;
    bool has_name = exit->object && !strstr(exit->object, "*/") && !strstr(exit->object, "/*");
    g_autofree char *name = has_name ? g_strdup_printf(" of `%s`", exit->object) : g_strdup("");
    g_autofree char *title = g_strdup_printf("Ignore this %s%s with a comment", exit->kind, name);
    bool is_above = has_room_above(sources, start);
    start.column = is_above ? 1 : start.column;
    g_autofree char *comment =
        g_strdup_printf("%.*s/* tenure-ignore %s: TODO give the reason for the %s%s */%s",
                        is_above ? (int)strspn(line.start, " \t") : 0, line.start, exit->kind,
                        exit->kind, name, is_above ? text_line_end(file, line.start - file) : " ");
    PatchPart part = {start, start, .text = comment};
    return action(selection, sources, exit, title, &(CheckedPatch){&part, 1, NULL});
}

json_t *code_actions_of(const Workspace *workspace, const Report *report, const Document *document,
                        const json_t *range) {
    const Selection selection = {workspace, document, range};
    json_t *patches = json_array();
    g_autoptr(json_t) comments = json_array();
    for (size_t i = 0; i < report->findings->len; i++) {
        const Finding *finding = report_finding_at(report, i);
        bool has_patch = finding->patch;
        for (uint32_t j = 0; j < finding_exit_count(finding); j++) {
            const Finding *exit = finding_exit_at(finding, j);
            if (!is_selected(&selection, exit->where))
                continue;
            if (has_patch)
                json_array_append_new(patches,
                                      patch_action(&selection, report->sources, finding, exit));
            has_patch = false;
            json_array_append_new(comments, comment_action(&selection, report->sources, exit));
        }
    }
    json_array_extend(patches, comments);
    return patches;
}
