/* A body is known by its file and the offset of its closing brace: a macro may have changed its
 * name. */
#include "front/elision.h"

#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

#include "base/index_map.h"
#include "front/elision/reach.h"
#include "front/watch.h"

static struct {
    GPtrArray *definitions;
    IndexMap rows; /* from 1, by body_key */
} elided;

static uint64_t body_key(uint64_t device, uint64_t inode, uint64_t end) {
    const uint64_t parts[] = {device, inode, end};
    return XXH3_64bits(parts, sizeof parts);
}

typedef struct {
    char *text;
    struct stat status;
} Reading;

static void elide(Definition *definition, Extent body, void *data) {
    Reading *reading = data;
    for (char *at = reading->text + body.start; at < reading->text + body.end; at++)
        *at = *at == '\n' || *at == '\r' ? *at : ' ';
    g_ptr_array_add(elided.definitions, definition);
    index_map_put(&elided.rows, body_key(reading->status.st_dev, reading->status.st_ino, body.end),
                  elided.definitions->len);
}

static void edit_header(int file, char *text, size_t size) {
    Reading reading = {.text = text};
    if (fstat(file, &reading.status) == 0)
        reach_each_unused(text, size, elide, &reading);
}

bool elision_plan(const Request *request) {
    const Source *source = request->source;
    if (source_names_headers(source))
        return false;
    g_autoptr(GVariant) given = substitute_of_source(request);
    g_autofree char *text = NULL;
    if (given)
        text = g_strndup(g_variant_get_data(given), g_variant_get_size(given));
    else if (g_file_test(source->path, G_FILE_TEST_IS_REGULAR))
        g_file_get_contents(source->path, &text, NULL, NULL);
    return text && reach_guess(source, text);
}

Parsed elision_parse(const Request *request, bool elides) {
    g_clear_pointer(&elided.definitions, g_ptr_array_unref);
    elided.definitions = g_ptr_array_new();
    index_map_clear(&elided.rows);
    watch_edit(elides ? edit_header : NULL);
    Parsed parsed = parse(request, 0);
    watch_edit(NULL);
    return parsed;
}

bool elision_has_harmed(const GArray *definitions) {
    bool has_harmed = false;
    for (guint i = 0; elided.rows.count && i < definitions->len; i++) {
        CXSourceRange extent = clang_getCursorExtent(g_array_index(definitions, CXCursor, i));
        CXFile file;
        unsigned end;
        CXFileUniqueID id;
        clang_getFileLocation(clang_getRangeEnd(extent), &file, NULL, NULL, &end);
        if (clang_getFileUniqueID(file, &id) != 0)
            continue;
        uint32_t row = index_map_get(&elided.rows, body_key(id.data[0], id.data[1], end - 1));
        if (row)
            reach_add(elided.definitions->pdata[row - 1]);
        has_harmed |= row != 0;
    }
    return has_harmed;
}
