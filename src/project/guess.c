/* Only folders that some `#include` needs are added: any other could hide a header of the system,
 * as a `win32/unistd.h` would. */
#include "project/guess.h"

#include <string.h>

#include "project/directives.h"

typedef struct {
    GHashTable *by_name; /* from a file's last name to the paths that have it */
    GHashTable *settled; /* the names of includes that need no more thought */
    GHashTable *met;     /* the paths in `reached` */
    GPtrArray *reached, *flags;
    const GPtrArray *given_flags;
    GStringChunk *strings;
} Guess;

static const char *last_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static void reach(Guess *guess, const char *path) {
    char *kept = g_string_chunk_insert_const(guess->strings, path);
    if (g_hash_table_add(guess->met, kept))
        g_ptr_array_add(guess->reached, kept);
}

static bool reach_in(Guess *guess, const char *folder, const char *name) {
    g_autofree char *path = g_canonicalize_filename(name, folder);
    bool is_there = g_file_test(path, G_FILE_TEST_IS_REGULAR);
    if (is_there)
        reach(guess, path);
    return is_there;
}

static bool reach_by_flags(Guess *guess, const GPtrArray *flags, const char *include) {
    for (guint i = 0; i < flags->len; i++) {
        const char *flag = flags->pdata[i], *folder = strchr(flag, '/');
        bool applies = g_str_has_prefix(flag, "-I") || g_str_has_prefix(flag, "-isystem") ||
                       (*include == '"' && g_str_has_prefix(flag, "-iquote"));
        if (applies && folder && reach_in(guess, folder, include + 1))
            return true;
    }
    return false;
}

static bool is_from_system(const char *name) {
    g_autofree char *path = g_build_filename("/usr/include", name, NULL);
    return g_str_has_prefix(name, "sys/") || g_str_has_prefix(name, "std") ||
           g_file_test(path, G_FILE_TEST_EXISTS);
}

/* `include` is as in a Directive. */
static void settle(Guess *guess, const char *include) {
    if (reach_by_flags(guess, guess->given_flags, include) ||
        reach_by_flags(guess, guess->flags, include))
        return;
    const GPtrArray *paths = g_hash_table_lookup(guess->by_name, last_name(include + 1));
    g_autofree char *ending = g_strconcat("/", include + 1, NULL);
    for (guint i = 0; paths && i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (!g_str_has_suffix(path, ending))
            continue;
        g_autofree char *folder = g_strndup(path, strlen(path) - strlen(ending));
        /* A project's public headers win over an installed copy of them. */
        if (*include == '<' && is_from_system(include + 1) && !g_str_has_suffix(folder, "/include"))
            continue;
        g_ptr_array_add(guess->flags,
                        g_strconcat(*include == '<' ? "-I" : "-iquote", folder, NULL));
        reach(guess, path);
        return;
    }
}

static void follow_includes(Guess *guess, const char *path) {
    g_autofree char *text = NULL, *folder = g_path_get_dirname(path);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, NULL, NULL))
        return;
    g_autoptr(GPtrArray) includes = directives_all_includes(text, guess->strings);
    for (guint i = 0; i < includes->len; i++) {
        char *include = includes->pdata[i];
        if (!(*include == '"' && reach_in(guess, folder, include + 1)) &&
            g_hash_table_add(guess->settled, include))
            settle(guess, include);
    }
}

GPtrArray *guess_include_path(const GPtrArray *sources, const GPtrArray *others,
                              const GPtrArray *given_flags) {
    g_autoptr(GHashTable) by_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < others->len; i++) {
        const char *name = last_name(others->pdata[i]);
        if (!g_hash_table_contains(by_name, name))
            g_hash_table_insert(by_name, (char *)name, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(by_name, name), others->pdata[i]);
    }
    g_autoptr(GHashTable) settled = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
    GPtrArray *flags = g_ptr_array_new_with_free_func(g_free);
    Guess guess = {by_name, settled, met, reached, flags, given_flags, strings};
    for (guint i = 0; others->len && i < sources->len; i++)
        reach(&guess, sources->pdata[i]);
    for (guint i = 0; i < reached->len; i++)
        follow_includes(&guess, reached->pdata[i]);
    return flags;
}
