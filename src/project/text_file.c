/* Reads a text file as editors and shells save it. */
#include "project/text_file.h"

#include <string.h>

char *text_file_read(const char *path, GError **error) {
    g_autofree char *text = NULL;
    g_autoptr(GError) failure = NULL;
    size_t size;
    if (!g_file_get_contents(path, &text, &size, &failure)) {
        const char *cause = g_strrstr(failure->message, ": ");
        g_set_error_literal(error, failure->domain, failure->code,
                            cause ? cause + 2 : failure->message);
        return NULL;
    }
    if (g_str_has_prefix(text, "\xff\xfe") || g_str_has_prefix(text, "\xfe\xff"))
        return g_convert(text, size, "UTF-8", "UTF-16", NULL, NULL, error);
    return g_str_has_prefix(text, "\xef\xbb\xbf") ? g_strdup(text + 3) : g_steal_pointer(&text);
}
