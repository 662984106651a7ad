#include "base/installation.h"

#include <glib.h>

static char *own_folder(void) {
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    return g_path_get_dirname(self ? self : ".");
}

static gboolean is_build_folder(const char *folder) {
    g_autofree char *marker = g_build_filename(folder, "meson-private", NULL);
    return g_file_test(marker, G_FILE_TEST_IS_DIR);
}

char *installation_helper(const char *name) {
    g_autofree char *folder = own_folder();
    if (is_build_folder(folder))
        return g_build_filename(folder, name, NULL);
    g_autofree char *helpers = g_canonicalize_filename(TENURE_HELPERS, folder);
    return g_build_filename(helpers, name, NULL);
}

char *installation_headers(void) {
    g_autofree char *folder = own_folder();
    if (is_build_folder(folder))
        return g_build_filename(TENURE_SOURCE_ROOT, "include", NULL);
    return g_canonicalize_filename(TENURE_HEADERS, folder);
}
