/* `tenure check`: analyses a project, sets aside what the user has answered, and reports the rest.
 */
#include <stdio.h>
#include <unistd.h>

#include "base/error.h"
#include "base/read_files.h"
#include "borrow/borrow.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/pipeline.h"
#include "gate/baseline.h"
#include "gate/suppress.h"
#include "ir/print.h"

typedef struct {
    Inputs inputs;
    Output output;
    char *format, *colour, *output_path;
    char *baseline, *new_baseline, *since;
    gboolean no_baseline, is_strict, dumps_ir, lists_minor, lists_doubtful;
} Check;

static void check_clear(Check *check) {
    inputs_clear(&check->inputs);
    g_free(check->format);
    g_free(check->colour);
    g_free(check->output_path);
    g_free(check->baseline);
    g_free(check->new_baseline);
    g_free(check->since);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Check, check_clear)

static bool parse_arguments(Check *check, int argc, char **argv, GError **error) {
    const GOptionEntry options[] = {
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &check->format,
         "text (the default), line, json, sarif or html", "FORM"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &check->output_path, "Write the report to FILE",
         "FILE"},
        {"color", 0, 0, G_OPTION_ARG_FILENAME, &check->colour,
         "auto (the default), always or never", "WHEN"},
        {"minor", 0, 0, G_OPTION_ARG_NONE, &check->lists_minor,
         "Also list leaks after a failed allocation, or just before the process ends", NULL},
        {"doubtful", 0, 0, G_OPTION_ARG_NONE, &check->lists_doubtful,
         "Also list what could be neither confirmed nor refuted", NULL},
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &check->baseline,
         "Report only what FILE does not record", "FILE"},
        {"no-baseline", 0, 0, G_OPTION_ARG_NONE, &check->no_baseline,
         "Ignore the baseline that tenure.ini names", NULL},
        {"write-baseline", 0, 0, G_OPTION_ARG_FILENAME, &check->new_baseline,
         "Record today's findings and errors in FILE", "FILE"},
        {"since", 0, 0, G_OPTION_ARG_FILENAME, &check->since,
         "Report only what the git revision REV did not have", "REV"},
        {"strict", 0, 0, G_OPTION_ARG_NONE, &check->is_strict,
         "Also reject each use of a pointer that cannot be proved", NULL},
        {"dump-ir", 0, 0, G_OPTION_ARG_NONE, &check->dumps_ir,
         "Print the intermediate form, and analyse nothing", NULL},
        G_OPTION_ENTRY_NULL,
    };
    const CommandSyntax syntax = {
        .summary =
            "Finds leaks, uses after free, double frees, dangling pointers and invalid frees\n"
            "in a whole C project. Files named together are one program; with a database,\n"
            "all of it is analysed and the names only filter the report.\n\n"
            "Exit status: 0 no findings, 1 findings, 2 the check is incomplete or failed.",
        .options = options,
    };
    return inputs_parse(&check->inputs, &syntax, argc, argv, error) &&
           output_choose(&check->output, check->format, check->colour, check->output_path, error);
}

typedef struct {
    const Check *check;
    Report *report;
} Run;

static void check_program(const Program *program, const Inference *inference, void *data) {
    const Run *run = data;
    infer_report(inference, run->report);
    borrow_check(program, inference, &(BorrowOptions){run->check->is_strict}, run->report);
}

static void check_programs(const Pipeline *pipeline, Report *report, const void *check) {
    pipeline_analyse(pipeline, report, check_program, &(Run){check, report});
}

/* The files that have the project's functions, in which a suppression could stand. */
static GHashTable *files_with_code(const LoadedProject *loaded) {
    GHashTable *files = g_hash_table_new(g_str_hash, g_str_equal);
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

/* Leaves a settled report of the whole project, less what its comments and settings answer. */
static void analyse(const Check *check, const Pipeline *pipeline, Report *report) {
    pipeline_report(pipeline, check->is_strict ? "check --strict" : "check", report, check_programs,
                    check);
    report_settle(report);
    g_autoptr(GHashTable) files = files_with_code(pipeline->loaded);
    suppress_findings(report, files);
    report_drop_findings(report, has_ignored_kind, check->inputs.config->ignored_kinds);
    report_keep_files(report, is_not_excluded, check->inputs.config);
}

static void substitute_source(void *file, void *contents, void *sources) {
    sources_substitute(sources, file, contents);
}

static bool apply_baseline(const Check *check, Report *report, GError **error) {
    const char *configured = check->no_baseline ? NULL : check->inputs.config->baseline;
    const char *baseline = check->new_baseline ?: check->baseline ?: configured;
    return !baseline || baseline_apply(report, baseline, error);
}

/* A change can bring in a fault on a line, or in a file, that it does not touch. So the revision is
 * checked too, and the two reports are compared. */
static bool drop_findings_of(const Check *check, const Revision *revision, Report *report,
                             GError **error) {
    g_autoptr(Report) earlier = report_new();
    g_hash_table_foreach(revision->contents, substitute_source, earlier->sources);
    /* It fails when none of the files existed then; all findings are new in that case. */
    g_autoptr(Pipeline) pipeline = pipeline_load(&check->inputs, revision, earlier, NULL);
    if (!pipeline)
        return true;
    analyse(check, pipeline, earlier);
    /* Otherwise one old finding would answer two: through the baseline, and through the revision.
     */
    if (!apply_baseline(check, earlier, error))
        return false;
    baseline_subtract(report, earlier);
    return true;
}

/* Against another repository's history nothing would have changed, and every finding be old. */
static bool check_repository(const Revision *revision, const LoadedProject *loaded,
                             GError **error) {
    for (size_t i = 0; i < loaded->unit_count; i++)
        if (revision_covers(revision, unit_string(loaded->units[i], loaded->units[i]->file)))
            return true;
    return !loaded->unit_count || error_set(error,
                                            "--since reads the history of %s, but no source file "
                                            "lies there; run it in the project's own repository",
                                            revision->top);
}

static void dump_ir(const Pipeline *pipeline) {
    for (size_t i = 0; i < pipeline->loaded->unit_count; i++) {
        const Unit *unit = pipeline->loaded->units[i];
        if (project_reports_on(pipeline->project, unit_string(unit, unit->file)))
            unit_print(unit, stdout);
    }
}

static bool run_check(const Check *check, Report *report, GError **error) {
    g_autoptr(Revision) revision = NULL;
    if (check->since && !(revision = revision_read(check->inputs.folder, check->since, error)))
        return false;
    g_autoptr(Pipeline) pipeline = pipeline_load(&check->inputs, NULL, report, error);
    if (!pipeline || (revision && !check_repository(revision, pipeline->loaded, error)))
        return false;
    bool has_colour = output_has_colour(&check->output, STDERR_FILENO);
    if (check->dumps_ir) {
        dump_ir(pipeline);
        report_settle(report);
        pipeline_complain(pipeline, report, has_colour);
        return true;
    }
    analyse(check, pipeline, report);
    /* A baseline is of the whole project, whichever files the report is about. */
    if (check->new_baseline && (!read_files_spare("--write-baseline", check->new_baseline, error) ||
                                !baseline_write(report, check->new_baseline, error)))
        return false;
    report_keep_files(report, was_asked_for, pipeline->project);
    if (!apply_baseline(check, report, error))
        return false;
    if (revision && report->findings->len && !drop_findings_of(check, revision, report, error))
        return false;
    const Config *config = check->inputs.config;
    report_list(report, (bool[]){true, check->lists_minor || config->lists_minor,
                                 check->lists_doubtful || config->lists_doubtful});
    pipeline_complain(pipeline, report, has_colour);
    return output_write(&check->output, report, error);
}

int command_check(int argc, char **argv) {
    g_auto(Check) check = {0};
    g_autoptr(GError) error = NULL;
    g_autoptr(Report) report = report_new();
    if (!parse_arguments(&check, argc, argv, &error) || !run_check(&check, report, &error))
        return fail_with(error);
    if (report_has_failed(report))
        return EXIT_TROUBLE;
    return report->findings->len ? EXIT_FINDINGS : EXIT_CLEAN;
}
