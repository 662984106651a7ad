/* `tenure check`: analyses a project, sets aside what the user has answered, and reports the rest.
 */
#include <stdio.h>
#include <unistd.h>

#include "base/error.h"
#include "cli/commands.h"
#include "cli/fix.h"
#include "cli/gate.h"
#include "cli/output.h"
#include "cli/since.h"
#include "cli/why.h"
#include "ir/print.h"
#include "report/formats.h"

typedef struct {
    Inputs inputs;
    Output output;
    char *format, *colour, *output_path;
    GateOptions gate;
    char *since;
    char **why;
    gboolean lists_gaps, dumps_ir, fixes, writes;
    size_t mended_count; /* on disk */
} Check;

static void check_clear(Check *check) {
    inputs_clear(&check->inputs);
    g_free(check->format);
    g_free(check->colour);
    g_free(check->output_path);
    g_free(check->gate.baseline);
    g_free(check->gate.new_baseline);
    g_free(check->since);
    g_strfreev(check->why);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Check, check_clear)

/* `--why` and `--dump-ir` make no report, so an option that is about one would come to nothing. */
static bool options_agree(const Check *check, GError **error) {
    const char *instead = check->why ? "--why" : check->dumps_ir ? "--dump-ir" : NULL;
    const char *wasted = check->output_path         ? "--output"
                         : check->format            ? "--format"
                         : check->gate.new_baseline ? "--write-baseline"
                         : check->fixes             ? "--fix"
                                                    : NULL;
    if (instead && wasted)
        return error_set(error, "%s makes no report, so it does not go with %s", instead, wasted);
    return check->fixes || !check->writes || error_set(error, "--write goes with --fix");
}

static bool parse_arguments(Check *check, int argc, char **argv, GError **error) {
    const GOptionEntry options[] = {
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &check->format,
         "text (the default), line, json, sarif or html", "FORM"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &check->output_path, "Write the report to FILE",
         "FILE"},
        {"color", 0, 0, G_OPTION_ARG_FILENAME, &check->colour,
         "auto (the default), always or never", "WHEN"},
        {"minor", 0, 0, G_OPTION_ARG_NONE, &check->gate.lists_minor,
         "Also list leaks after a failed allocation, or just before the process ends", NULL},
        {"doubtful", 0, 0, G_OPTION_ARG_NONE, &check->gate.lists_doubtful,
         "Also list what could be neither confirmed nor refuted", NULL},
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &check->gate.baseline,
         "Report only what FILE does not record", "FILE"},
        {"no-baseline", 0, 0, G_OPTION_ARG_NONE, &check->gate.no_baseline,
         "Ignore the baseline that tenure.ini names", NULL},
        {"write-baseline", 0, 0, G_OPTION_ARG_FILENAME, &check->gate.new_baseline,
         "Record today's findings and errors in FILE", "FILE"},
        {"since", 0, 0, G_OPTION_ARG_FILENAME, &check->since,
         "Report only what the git revision REV did not have", "REV"},
        {"strict", 0, 0, G_OPTION_ARG_NONE, &check->gate.is_strict,
         "Also reject each use of a pointer that cannot be proved", NULL},
        {"why", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &check->why,
         "Say what became of the objects made or released there, and report nothing",
         "FILE:LINE|FUNCTION"},
        {"coverage", 0, 0, G_OPTION_ARG_NONE, &check->lists_gaps,
         "List the functions without source or model that matter most", NULL},
        {"fix", 0, 0, G_OPTION_ARG_NONE, &check->fixes,
         "Show a diff that mends the findings; with --format, add patches to the report", NULL},
        {"write", 0, 0, G_OPTION_ARG_NONE, &check->writes, "With --fix: change the files", NULL},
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
           options_agree(check, error) &&
           output_choose(&check->output, check->format, check->colour, check->output_path, error);
}

static void dump_ir(const Pipeline *pipeline) {
    for (size_t i = 0; i < pipeline->loaded->unit_count; i++) {
        const Unit *unit = pipeline->loaded->units[i];
        if (project_reports_on(pipeline->project, unit_string(unit, unit->file)))
            unit_print(unit, stdout);
    }
}

/* Standard output takes the diff, unless the report was asked for there. */
static bool fix_and_report(Check *check, Fixer *fixer, const Pipeline *pipeline, Report *report,
                           GError **error) {
    Tally tally;
    g_autoptr(Edits) edits = fix_together(fixer, &check->gate, pipeline, &tally, error);
    bool has_report = check->format || check->output_path;
    if (!edits || (has_report && !output_write(&check->output, report, error)))
        return false;
    if (check->writes ? !edits_write(edits, pipeline->project, error)
                      : (!has_report || check->output.path) && !edits_print(edits, error))
        return false;
    check->mended_count = check->writes ? tally.mended : 0;
    g_autoptr(GString) out = g_string_new(NULL);
    if (!has_report) {
        format_skipped(report, out);
        format_summary(report, out);
        g_string_append_c(out, '\n');
    }
    fix_summary(report, tally, check->writes, out);
    fputs(out->str, stderr);
    return true;
}

static bool run_check(Check *check, Report *report, GError **error) {
    g_autoptr(Revision) revision = NULL;
    if (check->since && !(revision = revision_read(check->inputs.folder, check->since, error)))
        return false;
    check->inputs.since = revision;
    g_autoptr(Pipeline) pipeline = pipeline_load(&check->inputs, NULL, report, error);
    if (!pipeline || (revision && !since_check_repository(revision, pipeline->loaded, error)))
        return false;
    bool has_colour = output_has_colour(&check->output, STDERR_FILENO);
    if (check->dumps_ir)
        dump_ir(pipeline);
    if (check->dumps_ir || check->why) {
        bool is_answered = !check->why || why_print(pipeline, report, check->why, error);
        report_settle(report);
        pipeline_complain(pipeline, report, has_colour);
        return is_answered;
    }
    gate_analyse(&check->gate, pipeline, report);
    report->coverage.lists_gaps = check->lists_gaps;
    g_autoptr(Fixer) fixer = check->fixes ? fixer_new(report) : NULL;
    if (!gate_filter(&check->gate, pipeline, revision, report, error))
        return false;
    gate_list(&check->gate, check->inputs.config, report);
    pipeline_complain(pipeline, report, has_colour);
    return fixer ? fix_and_report(check, fixer, pipeline, report, error)
                 : output_write(&check->output, report, error);
}

int command_check(int argc, char **argv) {
    g_auto(Check) check = {0};
    g_autoptr(GError) error = NULL;
    g_autoptr(Report) report = report_new();
    if (!parse_arguments(&check, argc, argv, &error) || !run_check(&check, report, &error))
        return fail_with(error);
    if (report_has_failed(report))
        return EXIT_TROUBLE;
    return report->findings->len > check.mended_count ? EXIT_FINDINGS : EXIT_CLEAN;
}
