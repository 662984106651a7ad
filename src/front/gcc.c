/* Most of it is done by the macros of gcc.prelude. */
#include "front/gcc.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

extern const char embedded_gcc_prelude[];

#define PRELUDE_PATH "/nonexistent/tenure/gcc.h"

struct CXUnsavedFile gcc_prelude(void) {
    return (struct CXUnsavedFile){PRELUDE_PATH, embedded_gcc_prelude, strlen(embedded_gcc_prelude)};
}

void gcc_add_flags(GPtrArray *flags, const char *version) {
    g_ptr_array_add(flags, g_strconcat("-fgnuc-version=", version, NULL));
    g_ptr_array_add(flags, g_strconcat("-D__VERSION__=\"", version, "\"", NULL));
    g_ptr_array_add(flags, g_strdup("-Xclang"));
    g_ptr_array_add(flags, g_strdup("-include" PRELUDE_PATH));
}

/* What follows `gcc/TARGET/VERSION/include` in the path, or NULL. */
static const char *past_own_folder(const char *path) {
    static GRegex *form;
    if (!strstr(path, "/gcc"))
        return NULL;
    if (!form)
        form = g_regex_new("/gcc(-cross)?/[^/]+/[0-9][^/]*/include(-fixed)?(?=/|$)", G_REGEX_RAW, 0,
                           NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int end;
    return g_regex_match(form, path, 0, &match) && g_match_info_fetch_pos(match, 0, NULL, &end)
               ? path + end
               : NULL;
}

bool gcc_names_own_headers(const char *flag) {
    const char *rest = g_str_has_prefix(flag, "-D") ? NULL : past_own_folder(flag);
    return rest && !*rest;
}

bool gcc_header_is_replaced(const char *path) {
    const char *name = past_own_folder(path);
    if (!name || !g_str_has_suffix(name, ".h") || !*TENURE_CLANG_RESOURCES)
        return false;
    g_autofree char *ours = g_strconcat(TENURE_CLANG_RESOURCES "/include", name, NULL);
    return faccessat(AT_FDCWD, ours, F_OK, 0) == 0;
}
