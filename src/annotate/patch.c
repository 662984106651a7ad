/* Inserts words into a text, and shows the lines that changed. */
#include "annotate/patch.h"

#include <stdbool.h>
#include <string.h>

#include "annotate/sites.h"

enum { CONTEXT = 3 };

/* With these, the project builds as before and needs no new file. */
static const char *const definitions[] = {
    "#ifdef __TENURE__",
    "#include <tenure/annotations.h>",
    "#elif !defined(tn_own)",
    "#define tn_own",
    "#define tn_ref",
    "#define tn_mut",
    "#endif",
};

/* Appends the text from `start` on, with the words. */
static void append_edited(GString *out, const Patch *patch, const char *start, bool as_attributes) {
    for (guint i = 0; i < patch->insertions->len; i++) {
        Insertion insertion = g_array_index(patch->insertions, Insertion, i);
        g_string_append_len(out, start, insertion.at - start);
        start = insertion.at;
        if (start[-1] != '*' && !g_ascii_isspace(start[-1]))
            g_string_append_c(out, ' ');
        g_string_append_printf(out, as_attributes ? "__attribute__((btf_type_tag(\"%s\")))" : "%s",
                               insertion.word);
        if (g_ascii_isalpha(*start) || *start == '_')
            g_string_append_c(out, ' ');
    }
    g_string_append_len(out, start, patch->text + patch->length - start);
}

/* NULL when the file has them already. */
static const char *where_definitions_go(const Patch *patch) {
    if (strstr(patch->text, "<tenure.h>") || strstr(patch->text, "tenure/annotations.h"))
        return NULL;
    return site_of_definitions(patch->text);
}

static void append_definitions(GString *out, const Patch *patch) {
    const char *first_end = strchr(patch->text, '\n');
    bool is_crlf = first_end && first_end > patch->text && first_end[-1] == '\r';
    for (size_t i = 0; i < G_N_ELEMENTS(definitions); i++)
        g_string_append_printf(out, "%s%s", definitions[i], is_crlf ? "\r\n" : "\n");
}

GString *patch_apply(const Patch *patch) {
    GString *out = g_string_sized_new(patch->length);
    const char *site = where_definitions_go(patch);
    if (site) {
        g_string_append_len(out, patch->text, site - patch->text);
        append_definitions(out, patch);
    }
    append_edited(out, patch, site ?: patch->text, false);
    return out;
}

GBytes *patch_try(const Patch *patch) {
    GString *out = g_string_sized_new(patch->length);
    append_edited(out, patch, patch->text, true);
    return g_string_free_to_bytes(out);
}

/* The start of each line, then the end of the text. */
static GPtrArray *split_lines(const char *text, size_t length) {
    GPtrArray *starts = g_ptr_array_new();
    for (const char *at = text, *end = text + length; at < end;) {
        g_ptr_array_add(starts, (char *)at);
        const char *line_end = memchr(at, '\n', end - at);
        at = line_end ? line_end + 1 : end;
    }
    g_ptr_array_add(starts, (char *)text + length);
    return starts;
}

typedef struct {
    GPtrArray *old, *new;
    guint grows_at; /* the old line before which the definitions stand */
    guint growth;
} Lines;

static guint new_number(const Lines *lines, guint old) {
    return old >= lines->grows_at ? old + lines->growth : old;
}

static size_t line_length(const GPtrArray *starts, guint line) {
    return (const char *)starts->pdata[line + 1] - (const char *)starts->pdata[line];
}

static bool is_edited(const Lines *lines, guint old) {
    guint new = new_number(lines, old);
    return line_length(lines->old, old) != line_length(lines->new, new) ||
           memcmp(lines->old->pdata[old], lines->new->pdata[new], line_length(lines->old, old)) !=
               0;
}

static bool is_changed(const Lines *lines, guint old) {
    return old == lines->grows_at || is_edited(lines, old);
}

static void print_line(GString *out, char mark, const GPtrArray *starts, guint line) {
    g_string_append_c(out, mark);
    g_string_append_len(out, starts->pdata[line], (gssize)line_length(starts, line));
    if (out->str[out->len - 1] != '\n')
        g_string_append(out, "\n\\ No newline at end of file\n");
}

static void print_hunk(GString *out, const Lines *lines, guint first, guint end) {
    bool grows = first <= lines->grows_at && lines->grows_at < end;
    g_string_append_printf(out, "@@ -%u,%u +%u,%u @@\n", first + 1, end - first,
                           (grows ? first : new_number(lines, first)) + 1,
                           end - first + (grows ? lines->growth : 0));
    for (guint line = first; line < end; line++) {
        bool is_replaced = is_edited(lines, line);
        if (is_replaced)
            print_line(out, '-', lines->old, line);
        for (guint i = 0; line == lines->grows_at && i < lines->growth; i++)
            print_line(out, '+', lines->new, line + i);
        print_line(out, is_replaced ? '+' : ' ', lines->new, new_number(lines, line));
    }
}

void patch_print(const Patch *patch, const char *name, GString *out) {
    g_autoptr(GString) edited = patch_apply(patch);
    g_autoptr(GPtrArray) old = split_lines(patch->text, patch->length);
    g_autoptr(GPtrArray) new = split_lines(edited->str, edited->len);
    Lines lines = {old, new, G_MAXUINT, new->len - old->len};
    const char *site = where_definitions_go(patch);
    guint count = old->len - 1;
    for (guint line = 0; site && line < count && (const char *)old->pdata[line] <= site; line++)
        lines.grows_at = line;
    const char *tab = strchr(name, ' ') ? "\t" : "";
    g_string_append_printf(out, "--- a/%s%s\n+++ b/%s%s\n", name, tab, name, tab);
    for (guint line = 0; line < count; line++) {
        if (!is_changed(&lines, line))
            continue;
        guint first = line - MIN(line, CONTEXT), last = line;
        for (; line < count && line <= last + 2 * CONTEXT + 1; line++)
            last = is_changed(&lines, line) ? line : last;
        print_hunk(out, &lines, first, MIN(last + CONTEXT + 1, count));
        line = last;
    }
}
