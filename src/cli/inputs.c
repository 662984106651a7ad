/* Reads the arguments that name a project. */
#include "cli/inputs.h"

#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "cli/commands.h"
#include "infer/infer.h"
#include "project/flags.h"
#include "project/shards.h"
#include "report/display.h"

enum { MOST_JOBS = 1024 };

typedef struct {
    GStrv own, flags;
    bool is_compiler_command; /* it has flags before any `--`, as a build gives them to sparse */
} Words;

static void words_clear(Words *words) {
    g_strfreev(words->own);
    g_strfreev(words->flags);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Words, words_clear)

static bool is_compiler_flag(const char *word) {
    return g_regex_match_simple(
        "^-([DUIWOfgimx]|M[DMFPTQ]|std=|nostd|ansi$|[cw]$|pthread$|pipe$|pg$|"
        "pedantic|-(arch|os|param|sysroot|target)(=|$))",
        word, G_REGEX_RAW, 0);
}

/* GOption does not know `-j4` and `-pbuild`, which compilers and make have taught everyone. */
static Words sort_words(char **argv) {
    g_autoptr(GStrvBuilder) own = g_strv_builder_new();
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    bool has_flags = false;
    for (; *argv && !g_str_equal(*argv, "--"); argv++) {
        const char *word = *argv;
        if (is_compiler_flag(word)) {
            has_flags = true;
            g_strv_builder_add(flags, word);
            if (flag_takes_next(word) && argv[1])
                g_strv_builder_add(flags, *++argv);
        } else if (has_flags && g_str_equal(word, "-o") && argv[1] &&
                   g_str_has_suffix(argv[1], ".o")) {
            argv++; /* the compiler's object file, which a report must not replace */
        } else if (word[0] == '-' && word[1] && strchr("jpo", word[1]) && word[2]) {
            g_strv_builder_add_many(own, (char[]){'-', word[1], '\0'}, word + 2 + (word[2] == '='),
                                    NULL);
        } else {
            g_strv_builder_add(
                has_flags && word[0] == '-' && !strchr("-jpoh", word[1]) ? flags : own, word);
        }
    }
    if (*argv)
        g_strv_builder_addv(flags, (const char **)argv + 1);
    return (Words){g_strv_builder_end(own), g_strv_builder_end(flags), has_flags};
}

static char *folder_of(const char *path) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    return g_file_test(absolute, G_FILE_TEST_IS_DIR) ? g_steal_pointer(&absolute)
                                                     : g_path_get_dirname(absolute);
}

/* The settings are those of what is checked. Only a database can lie outside its project. */
static char *find_config(const Inputs *inputs) {
    g_autofree char *by_database = inputs->database ? folder_of(inputs->database) : NULL;
    char *found = by_database && !inputs->paths[0] ? config_find(by_database) : NULL;
    return found ? found : config_find(inputs->folder);
}

/* A model is either annotated C, which the parser reads, or a table, which the inference does. */
static bool add_flags_and_models(Inputs *inputs, char **given_flags, char **given_models,
                                 GError **error) {
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    g_autoptr(GStrvBuilder) tables = g_strv_builder_new();
    g_strv_builder_addv(flags, (const char **)given_flags);
    for (char **model = inputs->config->models; *model; model++) {
        if (g_str_has_suffix(*model, ".h"))
            g_strv_builder_add_many(flags, "-include", *model, NULL);
        else if (infer_check_model(*model, error))
            g_strv_builder_add(tables, *model);
        else
            return false;
    }
    for (char **model = given_models; model && *model; model++) {
        g_autofree char *path = g_canonicalize_filename(*model, NULL);
        if (!infer_check_model(path, error))
            return false;
        g_strv_builder_add(tables, path);
    }
    inputs->flags = g_strv_builder_end(flags);
    inputs->model_files = g_strv_builder_end(tables);
    return true;
}

/* `-fix` and `-minor` look like compiler flags, and would be passed over as such. */
static bool has_both_dashes(char **argv, const GOptionEntry *options, GError **error) {
    for (; *argv && !g_str_equal(*argv, "--"); argv++) {
        g_autofree char *name = g_strndup(*argv, strcspn(*argv, "="));
        for (const GOptionEntry *option = options; option && option->long_name; option++)
            if (name[0] == '-' && g_str_equal(name + 1, option->long_name))
                return error_set(error, "%s takes two dashes: -%s", name, *argv);
    }
    return true;
}

static bool parse_options(const CommandSyntax *syntax, const GOptionEntry *common, char ***words,
                          GError **error) {
    g_autofree char *name = g_strconcat("tenure ", (*words)[0], NULL);
    g_autofree char *usage = g_strconcat(syntax->subject ?: "", syntax->subject ? " " : "",
                                         "[FILE|DIR...] [-- COMPILER FLAGS]", NULL);
    g_set_prgname(name);
    g_autoptr(GOptionContext) context = g_option_context_new(usage);
    g_option_context_set_summary(context, syntax->summary);
    g_option_context_add_main_entries(context, common, NULL);
    if (syntax->options)
        g_option_context_add_main_entries(context, syntax->options, NULL);
    g_autoptr(GError) cause = NULL;
    if (g_option_context_parse_strv(context, words, &cause))
        return true;
    g_set_error(
        error, cause->domain, cause->code, "%s; %s`%s --help` lists the options", cause->message,
        cause->code == G_OPTION_ERROR_UNKNOWN_OPTION ? "compiler flags go after `--`, and " : "",
        name);
    return false;
}

bool inputs_parse(Inputs *inputs, const CommandSyntax *syntax, int argc, char **argv,
                  GError **error) {
    g_assert(!argv[argc]);
    g_auto(Words) sorted = sort_words(argv);
    g_autofree char *config_path = NULL;
    g_auto(GStrv) parsed = NULL, models = NULL;
    int jobs = 0;
    gboolean no_cache = FALSE, no_database = FALSE;
    const GOptionEntry common[] = {
        {"database", 'p', 0, G_OPTION_ARG_FILENAME, &inputs->database,
         "compile_commands.json, or its folder", "PATH"},
        {"no-database", 0, 0, G_OPTION_ARG_NONE, &no_database, "Do not look for a database", NULL},
        {"jobs", 'j', 0, G_OPTION_ARG_INT, &jobs, "Work on N cores (default: all)", "N"},
        {"no-cache", 0, 0, G_OPTION_ARG_NONE, &no_cache, "Neither read nor write the cache", NULL},
        {"parsed", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &parsed,
         "Use what `tenure parse` wrote to PATH, or to each *.parsed below it", "PATH"},
        {"model", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &models,
         "Also use the models in FILE, such as `tenure model` writes", "FILE"},
        {"config", 0, 0, G_OPTION_ARG_FILENAME, &config_path,
         "Read the settings from FILE (default: the nearest tenure.ini)", "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    if (!has_both_dashes(argv, common, error) || !has_both_dashes(argv, syntax->options, error) ||
        !parse_options(syntax, common, &sorted.own, error))
        return false;
    char **words = sorted.own;
    if (jobs < 0 || jobs > MOST_JOBS)
        return error_set(error, "-j takes a number from 1 to 1024");
    if (syntax->subject && !words[1])
        return error_set(error, "a name is missing; `--help` shows the usage");

    inputs->subject = syntax->subject ? g_strdup(words[1]) : NULL;
    inputs->paths = g_strdupv(words + (syntax->subject ? 2 : 1));
    inputs->jobs = jobs ? (unsigned)jobs : g_get_num_processors();
    inputs->use_cache = !no_cache;
    inputs->ignores_databases = no_database || (sorted.is_compiler_command && inputs->paths[0]);
    inputs->shard = parsed ? shard_new() : NULL;
    for (char **path = parsed; path && *path; path++)
        if (!shard_read(inputs->shard, *path, error))
            return false;
    inputs->folder = folder_of(inputs->paths[0] ?: ".");
    if (!config_path)
        config_path = find_config(inputs);
    inputs->config = config_read(config_path, error);
    return inputs->config && add_flags_and_models(inputs, sorted.flags, models, error);
}

void inputs_clear(Inputs *inputs) {
    g_free(inputs->database);
    g_strfreev(inputs->paths);
    g_strfreev(inputs->flags);
    g_strfreev(inputs->model_files);
    g_free(inputs->folder);
    g_clear_pointer(&inputs->shard, g_hash_table_unref);
    g_clear_pointer(&inputs->config, config_free);
    g_free(inputs->subject);
}

int fail_with(const GError *error) {
    g_auto(GStrv) lines = g_strsplit(error->message, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *shown = display_string(*line);
        fprintf(stderr, "%s%s\n", line == lines ? "tenure: " : "", shown);
    }
    return EXIT_TROUBLE;
}
