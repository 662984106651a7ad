/* Looks at the files around a struct: whether they are the user's to change, and who else has them.
 */
#include <string.h>
#include <unistd.h>

#include "base/paths.h"
#include "layout/fix/plan.h"

static bool file_matches(Plan *plan, const char *path, const char *pattern, size_t limit) {
    size_t size;
    const char *text = plan_text(plan, path, &size);
    if (!size)
        return false;
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    return g_regex_match_full(regex, text, (gssize)MIN(size, limit), 0, 0, NULL, NULL);
}

/* Without a database, a named source brings along the headers beside it. */
static bool is_among_inputs(const Plan *plan, const char *path) {
    if (project_database(plan->project))
        return project_reports_on(plan->project, path);
    for (char **input = plan->options->paths; *input; input++) {
        g_autofree char *resolved = path_resolve(*input);
        g_autofree char *folder = g_path_get_dirname(resolved);
        const char *beside =
            g_file_test(resolved, G_FILE_TEST_IS_DIR) ? NULL : path_below(folder, path);
        if (path_below(resolved, path) || (beside && !strchr(beside, '/')))
            return true;
    }
    return false;
}

static bool has_template(const char *path) {
    int stem = (int)((strrchr(path, '.') ?: path) - path);
    g_autofree char *grammar = g_strdup_printf("%.*s.y", stem, path);
    g_autofree char *scanner = g_strdup_printf("%.*s.l", stem, path);
    g_autofree char *template = g_strconcat(path, ".in", NULL);
    return !access(grammar, F_OK) || !access(scanner, F_OK) || !access(template, F_OK);
}

const char *why_not_writable(Plan *plan, const char *path) {
    enum { NOTICE_LENGTH = 600 };
    if (!is_among_inputs(plan, path))
        return catalog_format(plan->catalog, "%s, which is not among the inputs",
                              plan_short_path(plan, path));
    if (has_template(path) ||
        file_matches(plan, path,
                     "(?i)do not edit|@generated|auto-?generated|automatically generated|"
                     "(?:^\\W*|(?:file|code) (?:is |was )?)generated (?:by|from)|made by GNU Bison",
                     NOTICE_LENGTH))
        return catalog_format(plan->catalog, "%s, which is generated", plan_short_path(plan, path));
    return NULL;
}

static const char *installing_file(Plan *plan, const char *header) {
    enum { FOLDERS_TRIED = 3 };
    static const char *const names[] = {"Makefile.am",   "Makefile",    "makefile",
                                        "GNUmakefile",   "Makefile.in", "meson.build",
                                        "CMakeLists.txt"};
    g_autofree char *base = g_path_get_basename(header);
    g_autofree char *escaped = g_regex_escape_string(base, -1);
    g_autofree char *pattern =
        g_strdup_printf("(?:(?i:install(?:_headers)?)\\s*\\([^)]*|PUBLIC_HEADERS?\\b[^)]*|"
                        "(?:include\\w*_HEADERS|_INC\\s*[:+]?=|\\$\\(INSTALL\\w*\\)|\\t@?"
                        "install\\s)(?:.*\\\\\\r?\\n)*.*)"
                        "(?<![\\w-])%s\\b",
                        escaped);
    g_autofree char *folder = g_path_get_dirname(header);
    for (int up = 0; up < FOLDERS_TRIED; up++) {
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
            g_autofree char *path = g_build_filename(folder, names[i], NULL);
            if (file_matches(plan, path, pattern, SIZE_MAX))
                return plan_short_path(plan, path);
        }
        g_autofree char *below = folder;
        folder = g_path_get_dirname(below);
    }
    return NULL;
}

static const char *sign_of_public(Plan *plan, const char *header) {
    const char *installer = installing_file(plan, header);
    if (installer)
        return catalog_format(plan->catalog, "%s installs it", installer);
    if (strstr(header, "/include/"))
        return "it is in a folder named include";
    if (file_matches(plan, header, "extern\\s*\"C\"", SIZE_MAX))
        return "it has `extern \"C\"`";
    if (file_matches(plan, header, "^(?:extern )?\\w*(?:_API|EXPORT|DLLIMPORT|_PUBLIC)\\b",
                     SIZE_MAX))
        return "it marks declarations for export";
    return NULL;
}

const char *why_public(Plan *plan, const char *path) {
    if (plan->options->headers_are_private || g_str_has_suffix(path, ".c"))
        return NULL;
    const char *sign = sign_of_public(plan, path);
    return sign ? catalog_format(plan->catalog,
                                 "is in %s, which looks like an installed header: %s "
                                 "(--private-headers overrules this)",
                                 plan_short_path(plan, path), sign)
                : NULL;
}
