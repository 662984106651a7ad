#include "base/installation.h"

#include <glib.h>

#include "base/folders.h"
#include "base/paths.h"

static char *own_folder(void) {
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    return g_path_get_dirname(self ? self : ".");
}

static gboolean is_build_folder(const char *folder) {
    g_autofree char *marker = g_build_filename(folder, "meson-private", NULL);
    return g_file_test(marker, G_FILE_TEST_IS_DIR);
}

/* Both `tenure` and its helpers ask, and they are installed at different depths. */
static char *installed_place(const char *folder, const char *place) {
    const char *own = g_str_has_suffix(folder, TENURE_HELPERS) ? TENURE_HELPERS : TENURE_PROGRAMS;
    g_autofree char *route = path_from(own, place);
    return g_canonicalize_filename(route, folder);
}

char *installation_helper(const char *name) {
    g_autofree char *folder = own_folder();
    if (is_build_folder(folder))
        return g_build_filename(folder, name, NULL);
    g_autofree char *helpers = installed_place(folder, TENURE_HELPERS);
    return g_build_filename(helpers, name, NULL);
}

char *installation_headers(void) {
    g_autofree char *folder = own_folder();
    if (is_build_folder(folder))
        return g_build_filename(TENURE_SOURCE_ROOT, "include", NULL);
    return installed_place(folder, TENURE_HEADERS);
}
