/* Looks, as plain text, at what the parser did not see: build files, sources that are not part of
 * this build, and the branches of `#if` that were not taken.
 */
#include <string.h>
#include <unistd.h>

#include "base/paths.h"
#include "layout/fix/plan.h"

static bool search(const char *pattern, const char *text, size_t start, size_t end) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    return g_regex_match_full(regex, text, (gssize)end, (int)start, 0, NULL, NULL);
}

static bool file_matches(Plan *plan, const char *path, const char *pattern, size_t limit) {
    size_t size;
    const char *text = plan_text(plan, path, &size);
    return size && search(pattern, text, 0, MIN(size, limit));
}

/* Without a database, a named source brings along the headers beside it. */
bool is_among_inputs(const Plan *plan, const char *path) {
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

/* A regular expression for the type's tag and its typedefs. */
static char *spellings_of(Plan *plan, const char *type) {
    g_autofree char *tag = g_regex_escape_string(type, -1);
    GString *names = g_string_new(NULL);
    g_string_printf(names, "\\b(?:(?:struct|union)\\s+%s", tag);
    const GPtrArray *facts = plan_lookup(plan->facts_by_type, type);
    for (guint i = 0; i < facts->len; i++) {
        g_autofree char *alias = fact_at(facts, i)->kind == FACT_ALIAS
                                     ? g_regex_escape_string(fact_at(facts, i)->detail, -1)
                                     : NULL;
        if (alias)
            g_string_append_printf(names, "|%s", alias);
    }
    return g_string_free(g_string_append(names, ")\\b"), false);
}

/* An initialiser, a compound literal, a size or an offset. */
static const char *find_inactive_use(Plan *plan, const char *names, const char *defined_in) {
    g_autofree char *pattern = g_strdup_printf(
        "%s(?:\\s*\\)|[^;(){}*]*=)\\s*\\{|\\b(?:sizeof|offsetof)\\s*\\(\\s*%s\\s*[,)]", names,
        names);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    for (guint i = 0; i < plan->inactive->len; i++) {
        const Fact *fact = fact_at(plan->inactive, i);
        if (g_str_has_suffix(defined_in, ".c") && strcmp(fact->file, defined_in) != 0)
            continue;
        size_t size, end = g_ascii_strtoull(fact->detail, NULL, 10);
        const char *text = plan_text(plan, fact->file, &size);
        if (fact->offset < end && end <= size &&
            g_regex_match_full(regex, text + fact->offset, (gssize)(end - fact->offset), 0, 0, NULL,
                               NULL))
            return catalog_format(
                plan->catalog, "is initialised or measured in code that `#if` leaves out (%s:%u)",
                plan_short_path(plan, fact->file), fact->line);
    }
    return NULL;
}

/* The first, by path, of the unparsed files that mention the word and can mean this type by it. */
static const char *first_user(Plan *plan, const char *word, const char *names,
                              const char *defined_in, const char *first) {
    g_autofree char *base = g_path_get_basename(defined_in);
    g_autofree char *quoted = g_strconcat(base, "\"", NULL);
    const GPtrArray *paths = plan_lookup(plan->mentions, word);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        size_t size;
        if (first && strcmp(first, path) <= 0)
            continue;
        const char *text = plan_text(plan, path, &size);
        if (strstr(text, g_str_has_suffix(base, ".c") ? quoted : "include") &&
            search(names, text, 0, size))
            first = path;
    }
    return first;
}

const char *find_unseen_use(Plan *plan, const char *type, const char *defined_in) {
    g_autofree char *names = spellings_of(plan, type);
    const char *user = first_user(plan, type, names, defined_in, NULL);
    const GPtrArray *facts = plan_lookup(plan->facts_by_type, type);
    for (guint i = 0; i < facts->len; i++)
        if (fact_at(facts, i)->kind == FACT_ALIAS)
            user = first_user(plan, fact_at(facts, i)->detail, names, defined_in, user);
    return user ? catalog_format(plan->catalog, "is used in %s, which is not among the inputs",
                                 plan_short_path(plan, user))
                : find_inactive_use(plan, names, defined_in);
}
