/* Files that users keep for tenure. */
#include "gate/saved.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

gboolean gate_fail(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(GATE_ERROR, 0, format, arguments));
    va_end(arguments);
    return FALSE;
}

char *saved_text(const char *path, GError **error) {
    g_autofree char *text = NULL;
    size_t size;
    if (!g_file_get_contents(path, &text, &size, error))
        return NULL;
    if (strlen(text) < size) {
        gate_fail(error, "%s: has NUL bytes; save it as UTF-8", path);
        return NULL;
    }
    return g_strdup(text + (g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0));
}
