#include "cli/gate.h"

#include "base/read_files.h"
#include "borrow/borrow.h"
#include "cli/since.h"
#include "gate/baseline.h"
#include "gate/suppress.h"
#include "report/listing.h"

typedef struct {
    const GateOptions *options;
    const Pipeline *pipeline;
    Report *report;
} Run;

static void check_program(const Program *program, const Inference *inference, void *data) {
    const Run *run = data;
    infer_report(inference, run->report);
    borrow_check(program, inference, &(BorrowOptions){run->options->is_strict}, run->report);
}

static void check_programs(const Pipeline *pipeline, Report *report, const void *options) {
    pipeline_analyse(pipeline, report, check_program, &(Run){options, pipeline, report});
}

/* The files that have the project's functions, in which a suppression could stand. */
static GHashTable *files_with_code(const LoadedProject *loaded, const Report *report) {
    GHashTable *files = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < report->findings->len; i++)
        g_hash_table_add(files, (char *)report_finding_at(report, i)->where.file);
    for (size_t i = 0; i < loaded->unit_count; i++) {
        const Unit *unit = loaded->units[i];
        StringId last = unit->file;
        g_hash_table_add(files, (char *)unit_string(unit, last));
        for (uint32_t b = 0; b < unit->bodies_count; b++) {
            const Symbol *symbol = unit_symbol(unit, unit->bodies[b].symbol);
            if (!symbol->is_from_system && symbol->span.file.index != last.index)
                g_hash_table_add(files, (char *)unit_string(unit, last = symbol->span.file));
        }
    }
    return files;
}

static bool has_ignored_kind(const Finding *finding, void *kinds) {
    return g_strv_contains(kinds, finding->kind);
}

static bool is_not_excluded(const char *file, void *data) {
    const Config *config = data;
    return !config_matches(config, config->excluded, file);
}

static bool was_asked_for(const char *file, void *project) {
    return project_reports_on(project, file);
}

void gate_analyse(const GateOptions *options, const Pipeline *pipeline, Report *report) {
    Config *config = pipeline->inputs->config;
    pipeline_report(pipeline, options->is_strict ? "check --strict" : "check", report,
                    check_programs, options);
    report_settle(report);
    g_autoptr(GHashTable) files = files_with_code(pipeline->loaded, report);
    suppress_findings(report, files);
    report_drop_findings(report, has_ignored_kind, config->ignored_kinds);
    report_keep_files(report, is_not_excluded, config, false);
}

/* A baseline is of the whole project, whichever files the report is about. */
static bool use_baseline(const GateOptions *options, const Pipeline *pipeline, Report *report,
                         GError **error) {
    const char *new_one = options->new_baseline;
    if (new_one && (!read_files_spare("--write-baseline", new_one, error) ||
                    !baseline_write(report, new_one, error)))
        return false;
    const char *configured = options->no_baseline ? NULL : pipeline->inputs->config->baseline;
    const char *baseline = new_one ?: options->baseline ?: configured;
    if (!baseline)
        return true;
    g_autoptr(GHashTable) files = files_with_code(pipeline->loaded, report);
    return baseline_apply(report, baseline, &(Scope){files, was_asked_for, pipeline->project},
                          error);
}

static bool has_anything_new(const Report *report) {
    for (size_t i = 0; i < report->findings->len; i++)
        if (!report_finding_at(report, i)->answer)
            return true;
    return report_has_failed(report) && report->skipped->len;
}

static bool is_known(const char *file, void *revision) {
    return revision_knows(revision, file);
}

/* A change can bring in a fault on a line, or in a file, that it does not touch. So the revision is
 * checked too, and the two reports are compared. */
static void subtract_revision(const GateOptions *options, const Pipeline *pipeline,
                              Revision *revision, Report *report) {
    g_auto(Past) past = past_load(pipeline, revision);
    if (!past.pipeline)
        return;
    gate_analyse(options, past.pipeline, past.report);
    report_keep_files(past.report, is_known, revision, false);
    baseline_subtract(report, past.report, revision->renamed);
}

static bool is_about_request(const char *file, void *data) {
    const Run *run = data;
    return file == run->report->baseline || project_reports_on(run->pipeline->project, file);
}

bool gate_filter(const GateOptions *options, const Pipeline *pipeline, Revision *since,
                 Report *report, GError **error) {
    if (!use_baseline(options, pipeline, report, error))
        return false;
    if (since && has_anything_new(report))
        subtract_revision(options, pipeline, since, report);
    report_keep_files(report, is_about_request, &(Run){options, pipeline, report}, true);
    listing_set_aside(report);
    return true;
}

void gate_list(const GateOptions *options, const Config *config, Report *report) {
    listing_group(report, (bool[]){true, options->lists_minor || config->lists_minor,
                                   options->lists_doubtful || config->lists_doubtful});
}
