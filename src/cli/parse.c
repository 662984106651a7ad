/* `tenure parse`: the step that a build system can spread, with inputs and an output of its own. */
#include <string.h>

#include "base/error.h"
#include "base/read_files.h"
#include "cli/commands.h"
#include "cli/pipeline.h"
#include "project/shards.h"

static void append_for_make(GString *rule, const char *path) {
    for (; *path; path++)
        g_string_append_printf(rule, "%s%c",
                               *path == '$'          ? "$"
                               : strchr(" #", *path) ? "\\"
                                                     : "",
                               *path);
}

static bool write_depfile(const char *path, const char *output, GError **error) {
    g_autoptr(GString) rule = g_string_new(NULL);
    append_for_make(rule, output);
    g_string_append_c(rule, ':');
    g_autoptr(GList) inputs = read_files_list();
    for (GList *input = inputs; input; input = input->next)
        if (g_file_test(input->data, G_FILE_TEST_IS_REGULAR))
            append_for_make(g_string_append(rule, " \\\n  "), input->data);
    g_string_append_c(rule, '\n');
    return g_file_set_contents_full(path, rule->str, rule->len, G_FILE_SET_CONTENTS_NONE, 0666,
                                    error);
}

/* A compile error is part of the shard, and the check tells it or finds it in the baseline. */
static bool is_whole(const LoadedProject *loaded, GError **error) {
    for (size_t i = 0; i < loaded->problem_count; i++)
        if (loaded->problems[i].is_lost)
            return error_set(error, "%s: %s", loaded->problems[i].source,
                             loaded->problems[i].cause);
    return true;
}

static bool parse(Inputs *inputs, const char *output, const char *depfile, GError **error) {
    if (!output)
        return error_set(error, "name the file to write with -o");
    if (!g_strcmp0(output, depfile))
        return error_set(error, "--output and --depfile both name %s", output);
    g_autoptr(GHashTable) shard = inputs->new_shard = shard_new();
    g_autoptr(Report) report = report_new();
    g_autoptr(Pipeline) pipeline = pipeline_load(inputs, NULL, report, error);
    return pipeline && is_whole(pipeline->loaded, error) &&
           read_files_spare("--output", output, error) &&
           (!depfile || read_files_spare("--depfile", depfile, error)) &&
           shard_write(shard, output, error) && (!depfile || write_depfile(depfile, output, error));
}

int command_parse(int argc, char **argv) {
    g_autofree char *output = NULL, *depfile = NULL;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write the parsed files to FILE",
         "FILE"},
        {"depfile", 0, 0, G_OPTION_ARG_FILENAME, &depfile,
         "Write what was read to FILE, as a rule for make or Ninja", "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    const CommandSyntax syntax = {
        .summary = "Parses the named files, and no others, for `tenure check --parsed FILE`.\n"
                   "That may run in another checkout, or on another machine.",
        .options = options,
    };
    g_auto(Inputs) inputs = {0};
    g_autoptr(GError) error = NULL;
    if (!inputs_parse(&inputs, &syntax, argc, argv, &error) ||
        !parse(&inputs, output, depfile, &error))
        return fail_with(error);
    return EXIT_CLEAN;
}
