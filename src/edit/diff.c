/* Shows edits as a unified diff.
 *
 * The edits say where the changes are, so only the lines that they touch are compared. As for git
 * and patch, only LF ends a line.
 */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/paths.h"
#include "edit/file.h"
#include "report/display.h"

enum { CONTEXT = 3, MOST_PAIRS_COMPARED = 1 << 22 };

typedef struct {
    char mark; /* ' ', '-' or '+' */
    const char *start;
    size_t length;
} Line;

static void add_lines(GArray *lines, char mark, const char *at, const char *end) {
    while (at < end) {
        const char *last = memchr(at, '\n', end - at) ?: end - 1;
        Line line = {mark, at, last + 1 - at};
        g_array_append_val(lines, line);
        at = last + 1;
    }
}

static bool are_equal(const Line *a, const Line *b) {
    return a->length == b->length && memcmp(a->start, b->start, a->length) == 0;
}

/* Keeps a longest common subsequence as context. */
static void add_difference(GArray *lines, const GArray *old_lines, const GArray *new_lines) {
    const Line *old = (const Line *)old_lines->data, *new = (const Line *)new_lines->data;
    size_t rows = old_lines->len, columns = new_lines->len, width = columns + 1;
    if (rows * columns > MOST_PAIRS_COMPARED) {
        g_array_append_vals(lines, old, rows);
        g_array_append_vals(lines, new, columns);
        return;
    }
    g_autofree guint *common = g_new0(guint, (rows + 1) * width);
    for (size_t i = rows; i--;) {
        for (size_t j = columns; j--;) {
            guint *cell = &common[i * width + j];
            *cell = are_equal(&old[i], &new[j]) ? cell[width + 1] + 1 : MAX(cell[width], cell[1]);
        }
    }
    for (size_t i = 0, j = 0; i < rows || j < columns;) {
        const guint *cell = &common[i * width + j];
        Line line;
        if (i < rows && j < columns && are_equal(&old[i], &new[j])) {
            line = (Line){' ', old[i++].start, new[j++].length};
        } else if (j == columns || (i < rows && cell[width] >= cell[1])) {
            line = old[i++];
        } else {
            line = new[j++];
        }
        g_array_append_val(lines, line);
    }
}

static size_t end_of_line(const EditedFile *file, size_t at) {
    const char *end = memchr(file->text + at, '\n', file->size - at);
    return end ? (size_t)(end + 1 - file->text) : file->size;
}

/* Every line of the old and the new text. The new ones point into `texts`. */
static GArray *marked_lines(const EditedFile *file, GStringChunk *texts) {
    GArray *lines = g_array_new(false, false, sizeof(Line));
    const Replacement *all = (const Replacement *)file->replacements->data;
    size_t done = 0;
    for (guint first = 0, next; first < file->replacements->len; first = next) {
        const char *before = memrchr(file->text + done, '\n', all[first].start - done);
        size_t start = before ? (size_t)(before + 1 - file->text) : done;
        size_t end = end_of_line(file, all[first].end);
        for (next = first + 1; next < file->replacements->len && all[next].start <= end; next++)
            end = all[next].end < end ? end : end_of_line(file, all[next].end);
        g_autoptr(GString) edited = edited_range(file, start, end, all + first, next - first);
        const char *text = g_string_chunk_insert_len(texts, edited->str, (gssize)edited->len);
        g_autoptr(GArray) old = g_array_new(false, false, sizeof(Line));
        g_autoptr(GArray) new = g_array_new(false, false, sizeof(Line));
        add_lines(old, '-', file->text + start, file->text + end);
        add_lines(new, '+', text, text + edited->len);
        add_lines(lines, ' ', file->text + done, file->text + start);
        add_difference(lines, old, new);
        done = end;
    }
    add_lines(lines, ' ', file->text + done, file->text + file->size);
    return lines;
}

typedef struct {
    guint old, new;
} Count;

static Count count_lines(Count count, const Line *line, const Line *end) {
    for (; line < end; line++) {
        count.old += line->mark != '+';
        count.new += line->mark != '-';
    }
    return count;
}

static void append_hunk(GString *out, Count before, const Line *line, const Line *end) {
    Count size = count_lines((Count){0}, line, end);
    g_string_append_printf(out, "@@ -%u,%u +%u,%u @@\n", before.old + (size.old > 0), size.old,
                           before.new + (size.new > 0), size.new);
    for (; line < end; line++) {
        g_string_append_c(out, line->mark);
        g_string_append_len(out, line->start, (gssize)line->length);
        if (line->start[line->length - 1] != '\n')
            g_string_append(out, "\n\\ No newline at end of file\n");
    }
}

static void append_hunks(GString *out, const Line *lines, guint count) {
    Count before = {0};
    for (guint i = 0, counted = 0; i < count; i++) {
        if (lines[i].mark == ' ')
            continue;
        guint first = i - MIN(i, CONTEXT), last = i;
        for (; i < count && i <= last + 2 * CONTEXT + 1; i++)
            last = lines[i].mark == ' ' ? last : i;
        before = count_lines(before, lines + counted, lines + first);
        counted = first;
        append_hunk(out, before, lines + first, lines + MIN(last + CONTEXT + 1, count));
        i = last;
    }
}

/* Both tools read C's escapes between quotes, and take a tab for the end of a name with spaces. */
static void append_name(GString *out, const char *mark, const char *side, const char *name) {
    bool needs_quotes = false;
    for (const char *at = name; *at; at++)
        needs_quotes |= g_ascii_iscntrl(*at) || *at == '"' || *at == '\\';
    g_autofree char *escaped = g_strescape(name, NULL);
    if (needs_quotes)
        g_string_append_printf(out, "%s \"%s/%s\"\n", mark, side, escaped);
    else
        g_string_append_printf(out, "%s %s/%s%s\n", mark, side, name,
                               strchr(name, ' ') ? "\t" : "");
}

void edits_diff(const Edits *edits, GString *out) {
    g_autoptr(GPtrArray) files = edited_files(edits);
    g_autofree char *here = path_resolve(".");
    for (guint i = 0; i < files->len; i++) {
        const EditedFile *file = files->pdata[i];
        g_autoptr(GStringChunk) texts = g_string_chunk_new(1024);
        g_autoptr(GArray) lines = marked_lines(file, texts);
        g_autoptr(GString) hunks = g_string_new(NULL);
        append_hunks(hunks, (const Line *)lines->data, lines->len);
        /* Applying a patch parts hard links, so each of them needs the change. */
        for (guint j = 0; j < file->paths->len && hunks->len; j++) {
            g_autofree char *name = path_from(here, file->paths->pdata[j]);
            append_name(out, "---", "a", name);
            append_name(out, "+++", "b", name);
            g_string_append_len(out, hunks->str, (gssize)hunks->len);
        }
    }
}

/* Tabs stay, so that the diff can still be copied from the screen. */
static void make_displayable(GString *diff) {
    g_autofree char *raw = g_memdup2(diff->str, diff->len + 1);
    const char *end = raw + diff->len;
    g_string_truncate(diff, 0);
    for (const char *at = raw, *start = raw; at < end; at++) {
        if (*at != '\t' && *at != '\n')
            continue;
        bool has_return = *at == '\n' && at > start && at[-1] == '\r';
        display_append(diff, (Text){start, at - start - has_return});
        g_string_append_c(diff, *at);
        start = at + 1;
    }
}

bool edits_print(const Edits *edits, GError **error) {
    g_autoptr(GString) out = g_string_new(NULL);
    edits_diff(edits, out);
    if (isatty(STDOUT_FILENO))
        make_displayable(out);
    if (fwrite(out->str, 1, out->len, stdout) != out->len || fflush(stdout) != 0)
        return error_set(error, "cannot write the patch: %s", g_strerror(errno));
    return true;
}
