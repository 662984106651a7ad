/* Reads source files once, when a line of theirs is first asked for. */
#include "report/sources.h"

#include <stdlib.h>
#include <string.h>

#include "base/overlay.h"
#include "base/paths.h"
#include "base/text_file.h"

typedef struct {
    GBytes *contents;
    GArray *lines;    /* Text; NULL until one is asked for */
    Outline *outline; /* likewise */
    GArray
        *inner_bytes; /* likewise: the offsets, as size_t, of the bytes that start no character */
} SourceFile;

struct Sources {
    GHashTable *files;   /* path -> SourceFile */
    GHashTable *overlay; /* or NULL */
    char *folder;        /* the current one, as the shell spells it */
    char *real_folder;   /* without symbolic links */
};

static void free_file(void *data) {
    SourceFile *file = data;
    g_bytes_unref(file->contents);
    g_clear_pointer(&file->lines, g_array_unref);
    g_clear_pointer(&file->outline, outline_free);
    g_clear_pointer(&file->inner_bytes, g_array_unref);
    g_free(file);
}

Sources *sources_new(void) {
    Sources *sources = g_new0(Sources, 1);
    sources->files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_file);
    sources->folder = g_get_current_dir();
    sources->real_folder = path_resolve(sources->folder);
    return sources;
}

void sources_free(Sources *sources) {
    g_hash_table_unref(sources->files);
    g_free(sources->folder);
    g_free(sources->real_folder);
    g_free(sources);
}

static GArray *split_lines(GBytes *contents) {
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(Text));
    size_t size;
    const char *text = g_bytes_get_data(contents, &size);
    for (size_t start = size ? text_mark_length(text) : 0; start < size;) {
        size_t end = start;
        while (end < size && text[end] != '\n' && text[end] != '\r')
            end++;
        Text line = {text + start, end - start};
        g_array_append_val(lines, line);
        start = end + (end + 1 < size && text[end] == '\r' && text[end + 1] == '\n' ? 2 : 1);
    }
    return lines;
}

void sources_substitute(Sources *sources, const char *file, GBytes *contents) {
    SourceFile *source = g_new(SourceFile, 1);
    *source = (SourceFile){.contents = g_bytes_ref(contents)};
    g_hash_table_insert(sources->files, g_strdup(file), source);
}

void sources_redirect(Sources *sources, GHashTable *overlay) {
    sources->overlay = overlay;
}

static SourceFile *find_file(Sources *sources, const char *file) {
    if (!g_hash_table_contains(sources->files, file)) {
        g_auto(Located) located =
            sources->overlay ? overlay_locate(sources->overlay, file) : (Located){0};
        GBytes *given = located.real ? g_hash_table_lookup(sources->overlay, located.real) : NULL;
        if (given && !overlay_is_redirection(given)) {
            sources_substitute(sources, file, given);
            return g_hash_table_lookup(sources->files, file);
        }
        const char *path = located.is_touched ? located.on_disk : file;
        char *text = NULL;
        size_t size = 0;
        /* Reading a pipe a second time would never end. */
        if (path && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_file_get_contents(path, &text, &size, NULL);
        g_autoptr(GBytes) contents = g_bytes_new_take(text, size);
        sources_substitute(sources, file, contents);
    }
    return g_hash_table_lookup(sources->files, file);
}

Text sources_text(Sources *sources, const char *file) {
    Text text;
    text.start = g_bytes_get_data(find_file(sources, file)->contents, &text.length);
    return text;
}

static const GArray *lines_of(Sources *sources, const char *file) {
    SourceFile *source = find_file(sources, file);
    if (!source->lines)
        source->lines = split_lines(source->contents);
    return source->lines;
}

uint32_t sources_line_count(Sources *sources, const char *file) {
    return lines_of(sources, file)->len;
}

Text sources_line(Sources *sources, const char *file, uint32_t line) {
    const GArray *lines = lines_of(sources, file);
    return line >= 1 && line <= lines->len ? g_array_index(lines, Text, line - 1) : (Text){0};
}

Excerpt sources_excerpt(Sources *sources, Location where) {
    Text line = sources_line(sources, where.file, where.line);
    if (!line.start)
        return (Excerpt){0};
    size_t start = MIN(MAX(where.column, 1) - 1, line.length);
    size_t end = where.length ? MIN(start + where.length, line.length) : line.length;
    while (end > start && g_ascii_isspace(line.start[end - 1]))
        end--;
    return (Excerpt){{line.start, start},
                     {line.start + start, end - start},
                     {line.start + end, line.length - end}};
}

static GArray *find_inner_bytes(Text text) {
    GArray *offsets = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t at = 0; at < text.length;) {
        const char *start = text.start + at++;
        if ((guchar)*start < 0x80 || (gint32)g_utf8_get_char_validated(start, -1) < 0)
            continue;
        for (; text.start + at < g_utf8_next_char(start); at++)
            g_array_append_val(offsets, at);
    }
    return offsets;
}

static size_t count_below(const GArray *offsets, size_t limit) {
    size_t low = 0;
    for (size_t high = offsets->len; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (g_array_index(offsets, size_t, middle) < limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t sources_count_characters(Sources *sources, const char *file, Text part) {
    if (!part.length)
        return 0;
    SourceFile *source = find_file(sources, file);
    Text text = sources_text(sources, file);
    if (!source->inner_bytes)
        source->inner_bytes = find_inner_bytes(text);
    size_t start = part.start - text.start;
    return part.length - (count_below(source->inner_bytes, start + part.length) -
                          count_below(source->inner_bytes, start));
}

Surroundings sources_surroundings(Sources *sources, Location where) {
    const char *place = sources_excerpt(sources, where).marked.start;
    if (!place)
        return (Surroundings){0};
    SourceFile *source = find_file(sources, where.file);
    if (!source->outline)
        source->outline = outline_new(sources_text(sources, where.file));
    return outline_find(source->outline, place);
}

const char *sources_name(const Sources *sources, const char *file) {
    return path_below(sources->folder, file) ?: path_below(sources->real_folder, file) ?: file;
}

const char *sources_current_folder(const Sources *sources) {
    return sources->folder;
}
