/* Comparing absolute paths. */
#include "base/paths.h"

#include <glib.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

const char *path_below(const char *folder, const char *path) {
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

char *path_resolve(const char *path) {
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? g_strdup(resolved) : g_canonicalize_filename(path, NULL);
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
