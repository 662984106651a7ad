#include "report/manual.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

extern const char embedded_errors_md[];

char *manual_markdown(const char *kind) {
    g_autofree char *heading = g_strconcat("\n## ", kind, "\n\n", NULL);
    const char *start = strstr(embedded_errors_md, heading);
    g_assert(start);
    start += strlen(heading);
    const char *end = strstr(start, "\n## ");
    return g_strndup(start, (end ? (size_t)(end - start) : strlen(start)) - strlen("\n"));
}

char *manual_text(const char *kind) {
    g_autofree char *markdown = manual_markdown(kind);
    g_auto(GStrv) lines = g_strsplit(markdown, "\n", -1);
    GString *text = g_string_new(NULL);
    bool is_code = false;
    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, "```"))
            is_code = !is_code;
        else
            g_string_append_printf(text, "%s%s\n", is_code && **line ? "    " : "", *line);
    }
    return g_string_free(text, FALSE);
}
