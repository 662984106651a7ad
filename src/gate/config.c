/* Reads tenure.ini, and matches its patterns. */
#include "gate/config.h"

#include <fnmatch.h>
#include <string.h>

#include "base/error.h"
#include "base/paths.h"
#include "base/text_file.h"
#include "report/kinds.h"

#define MAIN_SECTION "tenure"
#define PROGRAM_SECTION "program "
#define VERSION "1"

static const char *const main_keys[] = {"version",  "exclude", "ignore",   "models",
                                        "baseline", "minor",   "doubtful", NULL};
static const char *const program_keys[] = {"files", NULL};

static char *config_in(const char *folder) {
    g_autofree char *path = g_build_filename(folder, "tenure.ini", NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS) ? g_steal_pointer(&path) : NULL;
}

char *config_find(const char *start) {
    return path_search_upwards(start, config_in);
}

static void clear_program(void *data) {
    ProgramFiles *program = data;
    g_free(program->name);
    g_strfreev(program->patterns);
}

void config_free(Config *config) {
    g_free(config->path);
    g_free(config->folder);
    g_strfreev(config->excluded);
    g_strfreev(config->ignored_kinds);
    g_strfreev(config->models);
    g_free(config->baseline);
    g_array_unref(config->programs);
    g_free(config);
}

static char **read_list(GKeyFile *file, const char *section, const char *key) {
    g_autofree char *value = g_key_file_get_value(file, section, key, NULL);
    g_auto(GStrv) items = g_strsplit(value ? value : "", ",", -1);
    g_autoptr(GStrvBuilder) list = g_strv_builder_new();
    for (char **item = items; *item; item++)
        if (*g_strstrip(*item))
            g_strv_builder_add(list, *item);
    return g_strv_builder_end(list);
}

/* GKeyFile would take a comment after a value, or the quotes around one, for part of it. */
static bool check_value(GKeyFile *file, const char *section, const char *key, GError **error) {
    g_autofree char *value = g_key_file_get_value(file, section, key, NULL);
    return (value && !strpbrk(value, "\"#;")) ||
           error_set(error,
                     "`%s` in [%s] takes values separated by commas, without quotes, and "
                     "a comment takes a line of its own",
                     key, section);
}

/* GKeyFile keeps only the last of two equal keys, which would silently change what is checked. */
static bool check_keys(GKeyFile *file, const char *section, const char *const *known,
                       GError **error) {
    g_auto(GStrv) keys = g_key_file_get_keys(file, section, NULL, NULL);
    for (char **key = keys; *key; key++) {
        if (!g_strv_contains(known, *key)) {
            g_autofree char *choices = g_strjoinv(", ", (char **)known);
            return error_set(error, "unknown key `%s` in [%s]; it takes: %s", *key, section,
                             choices);
        }
        if (g_strv_contains((const char *const *)key + 1, *key))
            return error_set(error, "`%s` is set twice in [%s]; separate its values with commas",
                             *key, section);
        if (!check_value(file, section, *key, error))
            return false;
    }
    return true;
}

static bool check_version(GKeyFile *file, GError **error) {
    g_autofree char *version = g_key_file_get_value(file, MAIN_SECTION, "version", NULL);
    if (!version)
        return error_set(error, "it must have `version = " VERSION "` under [" MAIN_SECTION "]");
    if (!check_value(file, MAIN_SECTION, "version", error))
        return false;
    return strcmp(g_strstrip(version), VERSION) == 0 ||
           error_set(error, "it has version %s, and this tenure reads version " VERSION, version);
}

static bool read_switch(GKeyFile *file, const char *key, bool *is_on, GError **error) {
    g_autoptr(GError) cause = NULL;
    *is_on = g_key_file_get_boolean(file, MAIN_SECTION, key, &cause);
    return !g_error_matches(cause, G_KEY_FILE_ERROR, G_KEY_FILE_ERROR_INVALID_VALUE) ||
           error_set(error, "`%s` takes true or false", key);
}

static bool read_sections(Config *config, GKeyFile *file, GError **error) {
    g_auto(GStrv) sections = g_key_file_get_groups(file, NULL);
    for (char **section = sections; *section; section++) {
        bool is_program = g_str_has_prefix(*section, PROGRAM_SECTION);
        if (!is_program && strcmp(*section, MAIN_SECTION) != 0)
            return error_set(error, "unknown section [%s]; there are [tenure] and [program NAME]",
                             *section);
        if (!check_keys(file, *section, is_program ? program_keys : main_keys, error))
            return false;
        if (!is_program)
            continue;
        ProgramFiles program = {g_strdup(*section + strlen(PROGRAM_SECTION)),
                                read_list(file, *section, "files")};
        g_array_append_val(config->programs, program);
        if (!program.patterns[0])
            return error_set(error, "[%s] lists no `files`", *section);
    }
    return true;
}

static void make_absolute(const Config *config, char **path) {
    g_autofree char *given = *path;
    *path = g_canonicalize_filename(given, config->folder);
}

static bool check_values(Config *config, GError **error) {
    for (char **kind = config->ignored_kinds; *kind; kind++) {
        g_autofree char *given = *kind;
        *kind = g_ascii_strdown(given, -1);
        if (!kind_exists(*kind))
            return error_set(error, "`ignore` names `%s`, which is no kind of finding", given);
    }
    for (char **model = config->models; *model; model++) {
        make_absolute(config, model);
        if (!g_str_has_suffix(*model, ".h") && !g_str_has_suffix(*model, ".model"))
            return error_set(error, "`models` takes .h and .model files, not %s", *model);
        if (!g_file_test(*model, G_FILE_TEST_IS_REGULAR))
            return error_set(error, "`models` names %s, which is not a file", *model);
    }
    if (config->baseline)
        make_absolute(config, &config->baseline);
    return true;
}

Config *config_read(const char *path, GError **error) {
    g_autoptr(Config) config = g_new0(Config, 1);
    config->programs = g_array_new(FALSE, FALSE, sizeof(ProgramFiles));
    g_array_set_clear_func(config->programs, clear_program);
    g_autofree char *text = path ? text_file_read(path, error) : g_strdup("");
    if (!text)
        return NULL;
    g_autoptr(GKeyFile) file = g_key_file_new();
    bool is_sound =
        g_key_file_load_from_data(file, text, strlen(text), G_KEY_FILE_KEEP_TRANSLATIONS, error);
    config->excluded = read_list(file, MAIN_SECTION, "exclude");
    config->ignored_kinds = read_list(file, MAIN_SECTION, "ignore");
    config->models = read_list(file, MAIN_SECTION, "models");
    config->baseline = g_key_file_get_value(file, MAIN_SECTION, "baseline", NULL);
    if (config->baseline && !*g_strstrip(config->baseline))
        g_clear_pointer(&config->baseline, g_free);
    if (!path)
        return g_steal_pointer(&config);

    g_autofree char *folder = g_path_get_dirname(path);
    config->folder = path_resolve(folder);
    config->path = g_canonicalize_filename(path, NULL);
    if (is_sound && check_version(file, error) && read_sections(config, file, error) &&
        read_switch(file, "minor", &config->lists_minor, error) &&
        read_switch(file, "doubtful", &config->lists_doubtful, error) &&
        check_values(config, error))
        return g_steal_pointer(&config);
    g_prefix_error(error, "%s: ", path);
    return NULL;
}

/* `reached[i]`: the pattern so far matches the first i names of the path. */
static bool pattern_matches(const char *pattern, char **names) {
    size_t count = g_strv_length(names);
    g_autofree bool *reached = g_new0(bool, count + 1);
    reached[0] = true;
    g_auto(GStrv) parts = g_strsplit(pattern, "/", -1);
    for (char **part = parts; *part; part++) {
        if (strcmp(*part, "**") == 0) {
            for (size_t i = 1; i <= count; i++)
                reached[i] |= reached[i - 1];
        } else if (**part && strcmp(*part, ".") != 0) {
            for (size_t i = count; i > 0; i--)
                reached[i] = reached[i - 1] && fnmatch(*part, names[i - 1], 0) == 0;
            reached[0] = false;
        }
    }
    return memchr(reached, true, count + 1) != NULL;
}

bool config_matches(const Config *config, char *const *patterns, const char *path) {
    if (!*patterns)
        return false;
    g_autofree char *real = path_below(config->folder, path) ? g_strdup(path) : path_resolve(path);
    g_autofree char *relative = path_from(config->folder, real);
    g_auto(GStrv) names = g_strsplit(relative, "/", -1);
    for (; *patterns; patterns++)
        if (pattern_matches(*patterns, names))
            return true;
    return false;
}
