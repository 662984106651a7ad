/* Keeps the open documents, and converts positions. */
#include "lsp/workspace.h"

#include <string.h>

#include "base/overlay.h"
#include "base/paths.h"
#include "base/text_file.h"
#include "lsp/line_map.h"

static void free_document(void *data) {
    Document *document = data;
    g_free(document->uri);
    g_free(document->path);
    g_bytes_unref(document->text);
    g_bytes_unref(document->last_good);
    g_clear_pointer(&document->lines_today, g_array_unref);
    g_free(document);
}

Workspace workspace_new(void) {
    return (Workspace){.documents =
                           g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_document)};
}

void workspace_clear(Workspace *workspace) {
    g_hash_table_unref(workspace->documents);
}

const char *workspace_choose_encoding(Workspace *workspace, const json_t *offered) {
    static const char *const names[] = {
        [ENCODING_UTF16] = "utf-16", [ENCODING_UTF8] = "utf-8", [ENCODING_UTF32] = "utf-32"};
    for (size_t i = json_array_size(offered); i--;)
        for (Encoding encoding = ENCODING_UTF16; encoding <= ENCODING_UTF32; encoding++)
            if (!g_strcmp0(json_string_value(json_array_get(offered, i)), names[encoding]))
                workspace->encoding = encoding;
    return names[workspace->encoding];
}

char *uri_path(const char *uri) {
    g_autofree char *path = uri ? g_filename_from_uri(uri, NULL, NULL) : NULL;
    return path ? path_resolve(path) : NULL;
}

Document *workspace_find(const Workspace *workspace, const char *uri) {
    g_autofree char *path = uri_path(uri);
    return path ? g_hash_table_lookup(workspace->documents, path) : NULL;
}

Document *workspace_find_file(const Workspace *workspace, const char *file) {
    g_autofree char *path = path_resolve(file);
    return g_hash_table_lookup(workspace->documents, path);
}

Document *workspace_open(Workspace *workspace, const char *uri) {
    char *path = uri_path(uri);
    if (!path)
        return NULL;
    Document *document = g_new(Document, 1);
    *document = (Document){.uri = g_strdup(uri), .path = path};
    g_hash_table_replace(workspace->documents, path, document);
    return document;
}

static bool is_on_disk(const char *path, GBytes *text) {
    g_autofree char *saved = NULL;
    size_t size;
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
           g_file_get_contents(path, &saved, &size, NULL) && size == g_bytes_get_size(text) &&
           (!size || !memcmp(saved, g_bytes_get_data(text, NULL), size));
}

bool document_is_edited(const Document *document) {
    return document && document->last_good && !g_bytes_equal(document->text, document->last_good);
}

void document_hold(Document *document) {
    if (!document->lines_today)
        document->lines_today = line_map_new(document->last_good, document->text);
}

bool document_is_saved(const Document *document) {
    return is_on_disk(document->path, document->text);
}

GHashTable *workspace_texts(const Workspace *workspace) {
    GHashTable *texts = overlay_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, workspace->documents);
    for (const Document *document; g_hash_table_iter_next(&each, NULL, (void **)&document);) {
        GBytes *text = document_is_held(document) ? document->last_good : document->text;
        if (!is_on_disk(document->path, text) && !overlay_is_redirection(text))
            g_hash_table_insert(texts, g_strdup(document->path), g_bytes_ref(text));
    }
    return texts;
}

json_t *workspace_uri(const Workspace *workspace, const char *file) {
    const Document *document = workspace_find_file(workspace, file);
    g_autofree char *uri = document ? g_strdup(document->uri) : g_filename_to_uri(file, NULL, NULL);
    return json_string(uri ?: "");
}

/* Steps over one character, and returns its units. A byte that is not UTF-8 is one. */
static size_t step(Encoding encoding, const char **at, const char *end) {
    gunichar character = g_utf8_get_char_validated(*at, end - *at);
    if (encoding == ENCODING_UTF8 || !g_unichar_validate(character)) {
        ++*at;
        return 1;
    }
    *at = g_utf8_next_char(*at);
    return encoding == ENCODING_UTF16 && character > 0xFFFF ? 2 : 1;
}

json_t *workspace_position(const Workspace *workspace, Sources *sources, Location where) {
    Text text = sources_line(sources, where.file, where.line);
    const Document *document = workspace_find_file(workspace, where.file);
    size_t units = 0;
    if (text.start) {
        const char *end = text.start + MIN(MAX(where.column, 1) - 1, text.length);
        /* An editor hides the mark of a file that it reads. */
        const char *at =
            text.start + (document || where.line > 1 ? 0 : text_mark_length(text.start));
        while (at < end)
            units += step(workspace->encoding, &at, end);
    }
    uint32_t line = MAX(where.line, 1) - 1;
    if (document && document_is_held(document) && line < document->lines_today->len)
        line = g_array_index(document->lines_today, uint32_t, line);
    return json_pack("{sI sI}", "line", (json_int_t)line, "character", (json_int_t)units);
}

json_t *workspace_range(const Workspace *workspace, Sources *sources, Location where) {
    Excerpt excerpt = sources_excerpt(sources, where);
    Location end = where;
    end.column = excerpt.before.length + excerpt.marked.length + 1;
    return json_pack("{so so}", "start", workspace_position(workspace, sources, where), "end",
                     workspace_position(workspace, sources, end));
}

Location workspace_location(const Workspace *workspace, Sources *sources, const char *file,
                            const json_t *position) {
    json_int_t line = json_integer_value(json_object_get(position, "line"));
    json_int_t units = json_integer_value(json_object_get(position, "character"));
    Location where = {file, CLAMP(line, 0, G_MAXINT32) + 1, 1, 0};
    Text text = sources_line(sources, file, where.line);
    for (const char *at = text.start; at && units > 0 && at < text.start + text.length;) {
        units -= (json_int_t)step(workspace->encoding, &at, text.start + text.length);
        where.column = at - text.start + 1;
    }
    return where;
}
