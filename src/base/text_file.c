#include "base/text_file.h"

#include <string.h>

#include "base/error.h"
#include "base/read_files.h"

size_t text_mark_length(const char *text) {
    static const char mark[] = "\xef\xbb\xbf";
    return strncmp(text, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
}

const char *text_line_end(const char *text, size_t offset) {
    const char *at = text + offset + strcspn(text + offset, "\r\n");
    while (at > text && *at != '\r' && *at != '\n')
        at--;
    if (*at == '\r')
        return at[1] == '\n' ? "\r\n" : "\r";
    return at > text && at[-1] == '\r' ? "\r\n" : "\n";
}

char *text_file_read(const char *path, GError **error) {
    g_autofree char *text = NULL;
    g_autoptr(GError) failure = NULL;
    size_t size;
    read_files_note(path);
    if (g_file_get_contents(path, &text, &size, &failure) &&
        (g_str_has_prefix(text, "\xff\xfe") || g_str_has_prefix(text, "\xfe\xff"))) {
        g_autofree char *wide = text;
        text = g_convert(wide, size, "UTF-8", "UTF-16", NULL, &size, &failure);
    }
    if (!text) {
        const char *cause = g_strrstr(failure->message, ": "); /* GLib names the path before it */
        error_set(error, "cannot read %s: %s", path, cause ? cause + 2 : failure->message);
        return NULL;
    }
    if (strlen(text) < size) {
        error_set(error, "cannot read %s: it has NUL bytes; save it as UTF-8", path);
        return NULL;
    }
    char *out = text;
    for (const char *in = text + text_mark_length(text); *in; in++)
        if (in[0] != '\r' || in[1] != '\n')
            *out++ = *in == '\r' ? '\n' : *in;
    *out = '\0';
    return g_steal_pointer(&text);
}
