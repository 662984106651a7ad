#include "base/paths.h"

#include <glib.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const char *path_below(const char *folder, const char *path) {
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

char *path_resolve(const char *path) {
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? g_strdup(resolved) : g_canonicalize_filename(path, NULL);
}

char *path_tidy(const char *path, const char *folder) {
    g_autofree char *tidy = g_canonicalize_filename(path, folder);
    if (!strstr(path, ".."))
        return g_steal_pointer(&tidy);
    /* After a symbolic link, `..` does not undo the step before it. */
    g_autofree char *joined = g_build_filename(*path == '/' ? "/" : folder ?: ".", path, NULL);
    struct stat meant, guessed;
    bool is_right =
        stat(joined, &meant) != 0 || (stat(tidy, &guessed) == 0 && meant.st_ino == guessed.st_ino &&
                                      meant.st_dev == guessed.st_dev);
    return is_right ? g_steal_pointer(&tidy) : path_resolve(joined);
}

char *path_from(const char *folder, const char *path) {
    GString *way = g_string_new(NULL);
    g_autofree char *ancestor = g_strdup(folder);
    while (!path_below(ancestor, path) && strlen(ancestor) > 1) {
        char *slash = strrchr(ancestor, '/');
        slash[slash == ancestor] = '\0';
        g_string_append(way, "../");
    }
    g_string_append(way, path_below(ancestor, path) ?: path);
    return g_string_free(way, FALSE);
}

static bool is_repository(const char *folder) {
    g_autofree char *data = g_build_filename(folder, ".git", NULL);
    return g_file_test(data, G_FILE_TEST_EXISTS);
}

static char *if_repository(const char *folder) {
    return is_repository(folder) ? g_strdup(folder) : NULL;
}

char *path_repository_top(const char *start) {
    return path_search_upwards(start, if_repository);
}

char *path_search_upwards(const char *start, char *(*look)(const char *folder)) {
    g_autofree char *folder = path_resolve(start);
    for (;;) {
        char *found = look(folder);
        if (found || strcmp(folder, "/") == 0 || is_repository(folder))
            return found;
        g_autofree char *child = folder;
        folder = g_path_get_dirname(child);
    }
}
