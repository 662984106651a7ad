/* `tenure run`: runs a program on the heap that checks every free. */
#include <glib.h>
#include <stdio.h>

#include "base/error.h"
#include "cli/commands.h"
#include "heap/watch/record.h"
#include "run/destination.h"
#include "run/launch.h"
#include "run/obstacle.h"
#include "run/summary.h"

enum { DEFAULT_QUARANTINE_MIB = 64, LARGEST_QUARANTINE_MIB = 16384, NOT_GIVEN = G_MININT };

typedef struct {
    gboolean report, quarantine;
    int quarantine_mib;
    char *format, *output;
} Options;

static void clear_options(Options *options) {
    g_free(options->format);
    g_free(options->output);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, clear_options)

/* Leaves the command in `argv`. */
static gboolean parse(Options *options, char ***argv, int argc, GError **error) {
    const GOptionEntry entries[] = {
        {"report", 0, 0, G_OPTION_ARG_NONE, &options->report,
         "Tell where memory went, and what was unreachable at exit", NULL},
        {"format", 0, 0, G_OPTION_ARG_STRING, &options->format,
         "The report's format: text (the default) or json", "FORMAT"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output,
         "Write the report to a file instead of standard error", "FILE"},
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
        !g_strv_contains((const char *[]){"text", "json", NULL}, options->format))
        return error_set(error, "--format must be text or json");
    options->report |= options->format || options->output;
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

static void tell_library(const Options *options, const char *folder) {
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    g_autofree char *bytes =
        g_strdup_printf("%zu", options->quarantine ? (size_t)options->quarantine_mib << 20 : 0);
    g_setenv(WATCH_FOLDER_VARIABLE, absolute, TRUE);
    g_setenv(WATCH_QUARANTINE_VARIABLE, bytes, TRUE);
    if (options->report)
        g_setenv(WATCH_LEAKS_VARIABLE, "1", TRUE);
    else
        g_unsetenv(WATCH_LEAKS_VARIABLE);
}

static void print_summary(const Options *options, const json_t *summary, FILE *out) {
    if (!g_strcmp0(options->format, "json")) {
        json_dumpf(summary, out, JSON_INDENT(2));
        fputc('\n', out);
    } else if (options->report) {
        summary_print_report(summary, out);
    }
}

static int run_watched(const Options *options, char **command) {
    g_autoptr(GError) error = NULL;
    Destination destination = {0};
    if (options->output && !destination_open(&destination, options->output, command, &error))
        return trouble(error->message);
    setvbuf(stderr, NULL, _IOLBF, 0);
    g_autofree char *folder = g_dir_make_tmp("tenure-run-XXXXXX", &error);
    RunOutcome outcome = {0};
    if (folder) {
        tell_library(options, folder);
        run_and_wait(command, &outcome, &error);
        json_t *summary = summary_collect(folder, &outcome, options->report);
        if (!error) {
            summary_print_faults(summary, stderr);
            bool is_free = destination.file && destination_empty(&destination, &error);
            print_summary(options, summary, is_free ? destination.file : stderr);
        }
        json_decref(summary);
    }
    if (destination.file)
        destination_close(&destination, &error);
    return error ? trouble(error->message) : run_end_alike(&outcome);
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
    bool watched = options.report || options.quarantine;
    if (!run_preload(watched ? "libtenure-watch.so" : "libtenure-malloc.so", &error))
        return trouble(error->message);
    if (watched)
        return run_watched(&options, argv);
    run_exec(argv);
}
