/* A redirection is a NUL, the target, and a NUL. No text that is worth parsing starts with one. */
#include "base/overlay.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

enum { MOST_LINKS = 40 }; /* as in Linux */

GHashTable *overlay_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
}

void overlay_redirect(GHashTable *overlay, const char *path, const char *target) {
    char *value = g_strconcat(" ", target, NULL);
    size_t size = strlen(value) + 1;
    *value = '\0';
    g_hash_table_insert(overlay, g_strdup(path), g_bytes_new_take(value, size));
}

bool overlay_is_redirection(GBytes *substitute) {
    size_t size;
    const char *bytes = g_bytes_get_data(substitute, &size);
    return size >= 2 && !bytes[0] && !bytes[size - 1];
}

/* What stands for this very path; empty when nothing does. */
static const char *stand_in(GHashTable *overlay, const char *path, bool *is_touched) {
    GBytes *substitute = g_hash_table_lookup(overlay, path);
    *is_touched |= substitute != NULL;
    return substitute && overlay_is_redirection(substitute)
               ? (const char *)g_bytes_get_data(substitute, NULL) + 1
               : path;
}

Located overlay_locate(GHashTable *overlay, const char *path) {
    char buffer[PATH_MAX];
    GString *real = g_string_new(NULL);
    g_autoptr(GString) rest = g_string_new(path);
    if (*path != '/' && getcwd(buffer, sizeof buffer))
        g_string_prepend(g_string_prepend_c(rest, '/'), buffer);
    Located located = {0};
    const char *on_disk = "/";
    for (int links = 0; rest->len && *on_disk;) {
        size_t length = strcspn(rest->str, "/"), parent = real->len;
        if (length == 2 && g_str_has_prefix(rest->str, ".."))
            g_string_truncate(real, parent ? strrchr(real->str, '/') - real->str : 0);
        else if (length > 1 || (length && *rest->str != '.'))
            g_string_append_len(g_string_append_c(real, '/'), rest->str, (gssize)length);
        g_string_erase(rest, 0, (gssize)MIN(length + 1, rest->len));
        on_disk = stand_in(overlay, real->len ? real->str : "/", &located.is_touched);
        ssize_t size = real->len > parent ? readlink(on_disk, buffer, sizeof buffer) : -1;
        if (size > 0) {
            g_string_prepend_len(g_string_prepend_c(rest, '/'), buffer, size);
            g_string_truncate(real, *buffer == '/' ? 0 : parent);
            on_disk = ++links > MOST_LINKS ? "" : "/";
        }
    }
    located.on_disk = *on_disk ? g_strdup(on_disk) : NULL;
    located.real = g_string_free(real, FALSE);
    return located;
}

void located_clear(Located *located) {
    g_free(located->real);
    g_free(located->on_disk);
}
