#include "base/read_files.h"

#include <sys/stat.h>

#include "base/error.h"

G_LOCK_DEFINE_STATIC(paths);
static GHashTable *paths;

void read_files_note(const char *path) {
    G_LOCK(paths);
    if (!paths)
        paths = g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_contains(paths, path))
        g_hash_table_add(paths, g_strdup(path));
    G_UNLOCK(paths);
}

GList *read_files_list(void) {
    G_LOCK(paths);
    GList *list = paths ? g_hash_table_get_keys(paths) : NULL;
    G_UNLOCK(paths);
    return g_list_sort(list, (GCompareFunc)g_strcmp0);
}

static gboolean is_same_file(void *path, void *value G_GNUC_UNUSED, void *wanted) {
    struct stat status;
    return stat(path, &status) == 0 && status.st_ino == ((struct stat *)wanted)->st_ino &&
           status.st_dev == ((struct stat *)wanted)->st_dev;
}

bool read_files_spare(const char *option, const char *output, GError **error) {
    /* `-o` before a forgotten name takes a source file, which the run then does not read. */
    if (g_str_has_suffix(output, ".c") || g_str_has_suffix(output, ".h"))
        return error_set(error, "%s would write over the source file %s", option, output);
    struct stat status;
    if (stat(output, &status) != 0 || !S_ISREG(status.st_mode))
        return true;
    G_LOCK(paths);
    bool is_input = paths && g_hash_table_find(paths, is_same_file, &status);
    G_UNLOCK(paths);
    return !is_input || error_set(error, "%s would write over %s, which is an input of this run",
                                  option, output);
}
