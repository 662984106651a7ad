/* `tenure run`: runs a program on the heap that checks every free. */
#include <glib.h>
#include <stdio.h>
#include <unistd.h>

#include "base/error.h"
#include "cli/commands.h"
#include "heap/watch/record.h"
#include "report/formats.h"
#include "run/destination.h"
#include "run/findings.h"
#include "run/launch.h"
#include "run/obstacle.h"
#include "run/summary.h"

enum { DEFAULT_QUARANTINE_MIB = 64, LARGEST_QUARANTINE_MIB = 16384, NOT_GIVEN = G_MININT };

/* LeakSanitizer's, and apart from those that tests use to fail or skip. */
enum { EXIT_LEAKED = 23 };

typedef struct {
    gboolean report, quarantine, fail_on_leak, descriptors;
    int quarantine_mib;
    char *format, *output, **suppressions;
} Options;

static void clear_options(Options *options) {
    g_free(options->format);
    g_free(options->output);
    g_strfreev(options->suppressions);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, clear_options)

/* Leaves the command in `argv`. */
static gboolean parse(Options *options, char ***argv, int argc, GError **error) {
    const GOptionEntry entries[] = {
        {"report", 0, 0, G_OPTION_ARG_NONE, &options->report,
         "Tell where memory went, and what was unreachable at exit", NULL},
        {"format", 0, 0, G_OPTION_ARG_STRING, &options->format,
         "The report's format: text (the default), json or sarif", "FORMAT"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output,
         "Write the report to a file instead of standard error; %p is a process id", "FILE"},
        {"fail-on-leak", 0, 0, G_OPTION_ARG_NONE, &options->fail_on_leak,
         "Exit with 23 if the command or a child of it leaks", NULL},
        {"descriptors", 0, 0, G_OPTION_ARG_NONE, &options->descriptors,
         "Count descriptors and streams that are left open as leaks", NULL},
        {"suppressions", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->suppressions,
         "Accept the leaks in a file of valgrind's or LeakSanitizer's format", "FILE"},
        {"quarantine", 0, 0, G_OPTION_ARG_NONE, &options->quarantine,
         "Delay the reuse of freed blocks, and catch writes to them", NULL},
        {"quarantine-size", 0, 0, G_OPTION_ARG_INT, &options->quarantine_mib,
         "How much freed memory to hold back (64)", "MIB"},
        {0},
    };
    g_set_prgname("tenure run");
    g_autoptr(GOptionContext) context = g_option_context_new("-- COMMAND...");
    g_option_context_set_summary(context, "Runs a dynamically linked program on a heap that aborts "
                                          "on any free of an address that is not a live block.");
    g_option_context_set_strict_posix(context, TRUE);
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse(context, &argc, argv, error))
        return FALSE;
    (*argv)[argc] = NULL;
    *argv += argc > 1 && g_str_equal((*argv)[1], "--") ? 2 : 1;
    if (!**argv)
        return error_set(error, "name a command to run: tenure run [OPTIONS] -- COMMAND...");
    if (options->format &&
        !g_strv_contains((const char *[]){"text", "json", "sarif", NULL}, options->format))
        return error_set(error, "--format must be text, json or sarif");
    options->report |= options->format || options->output;
    options->report |= !options->fail_on_leak && (options->descriptors || options->suppressions);
    if (options->output) {
        g_autofree char *process = g_strdup_printf("%d", getpid());
        g_auto(GStrv) parts = g_strsplit(options->output, "%p", -1);
        g_free(options->output);
        options->output = g_strjoinv(process, parts);
    }
    options->quarantine |= options->quarantine_mib != NOT_GIVEN;
    if (options->quarantine_mib == NOT_GIVEN)
        options->quarantine_mib = DEFAULT_QUARANTINE_MIB;
    if (options->quarantine_mib < 1 || options->quarantine_mib > LARGEST_QUARANTINE_MIB)
        return error_set(error, "--quarantine-size must be from 1 to 16384 (MiB)");
    return TRUE;
}

static int trouble(const char *message) {
    fprintf(stderr, "tenure: %s\n", message);
    return EXIT_TROUBLE;
}

static void set_flag(const char *variable, bool is_set) {
    if (is_set)
        g_setenv(variable, "1", TRUE);
    else
        g_unsetenv(variable);
}

static void tell_library(const Options *options, const char *folder) {
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    g_autofree char *bytes =
        g_strdup_printf("%zu", options->quarantine ? (size_t)options->quarantine_mib << 20 : 0);
    g_setenv(WATCH_FOLDER_VARIABLE, absolute, TRUE);
    g_setenv(WATCH_QUARANTINE_VARIABLE, bytes, TRUE);
    set_flag(WATCH_LEAKS_VARIABLE, options->report || options->fail_on_leak);
    set_flag(WATCH_EVERY_FORK_VARIABLE, options->fail_on_leak);
    set_flag(WATCH_DESCRIPTORS_VARIABLE, options->descriptors);
}

static bool has_format(const Options *options, const char *format) {
    return options->report && g_str_equal(options->format ?: "text", format);
}

static void print_sarif(const json_t *summary, const Verdict *verdict, const char *path,
                        FILE *out) {
    g_autofree char *program = g_canonicalize_filename(path, NULL);
    g_autoptr(Report) report = findings_of_run(summary, verdict, program);
    g_autoptr(GString) text = g_string_new(NULL);
    format_sarif(report, text);
    fputs(text->str, out);
}

static void print_summary(const Options *options, const json_t *summary, const Verdict *verdict,
                          const char *path, FILE *out) {
    summary_print_faults(summary, stderr);
    if (has_format(options, "json")) {
        json_dumpf(summary, out, JSON_INDENT(2));
        fputc('\n', out);
    } else if (has_format(options, "sarif")) {
        print_sarif(summary, verdict, path, out);
    } else if (options->report) {
        summary_print_report(summary, out);
    }
    if (!options->fail_on_leak)
        return;
    if (out != stderr || !options->report)
        summary_print_leaks(summary, stderr);
    summary_print_verdict(verdict, stderr);
}

/* A command that has failed by itself keeps its status, unless it leaked too. */
static int end_gated(const Verdict *verdict, const RunOutcome *outcome) {
    bool has_passed = outcome->status == 0;
    if (verdict->leaks || (has_passed && verdict->faults))
        return EXIT_LEAKED;
    if (has_passed && (verdict->failed || !verdict->has_searched_command))
        return EXIT_TROUBLE;
    return run_end_alike(outcome);
}

static int run_watched(const Options *options, char **command, const char *path) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Suppressions) suppressions = suppressions_read(options->suppressions, &error);
    Destination destination = {0};
    if (!suppressions ||
        (options->output && !destination_open(&destination, options->output, command, &error)))
        return trouble(error->message);
    setvbuf(stderr, NULL, _IOLBF, 0);
    g_autofree char *folder = g_dir_make_tmp("tenure-run-XXXXXX", &error);
    RunOutcome outcome = {0};
    Verdict verdict = {0};
    if (folder) {
        tell_library(options, folder);
        run_and_wait(command, &outcome, &error);
        SummaryScope scope = {.leaks = options->report || options->fail_on_leak,
                              .peaks = options->report && !has_format(options, "sarif"),
                              .descriptors = options->descriptors,
                              .suppressions = suppressions};
        json_auto_t *summary = summary_collect(folder, &outcome, &scope);
        verdict = verdict_of(summary, outcome.process);
        if (!error) {
            bool is_free = destination.file && destination_empty(&destination, &error);
            print_summary(options, summary, &verdict, path, is_free ? destination.file : stderr);
        }
    }
    if (destination.file)
        destination_close(&destination, &error);
    if (error)
        return trouble(error->message);
    return options->fail_on_leak ? end_gated(&verdict, &outcome) : run_end_alike(&outcome);
}

int command_run(int argc, char **argv) {
    g_auto(Options) options = {.quarantine_mib = NOT_GIVEN};
    g_autoptr(GError) error = NULL;
    if (!parse(&options, &argv, argc, &error))
        return trouble(error->message);
    g_autofree char *path = g_find_program_in_path(argv[0]);
    if (!path)
        run_exec(argv); /* fails, with the system's own reason */
    g_autofree char *obstacle = run_obstacle(path);
    if (obstacle) {
        fprintf(stderr, "tenure: cannot run `%s` on the checked heap: %s\n", argv[0], obstacle);
        return EXIT_TROUBLE;
    }
    bool watched = options.report || options.quarantine || options.fail_on_leak;
    if (!run_preload(watched ? "libtenure-watch.so" : "libtenure-malloc.so", &error))
        return trouble(error->message);
    if (watched)
        return run_watched(&options, argv, path);
    run_exec(argv);
}
