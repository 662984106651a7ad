/* Pairs the lines that both texts start and end with. Between those, a line that occurs once in
 * each is an anchor, and the lines between two anchors are paired from both ends. */
#include "lsp/line_map.h"

#include <stdbool.h>

typedef struct {
    GBytes **lines;
    uint32_t first, end;
} Part;

static GPtrArray *split_lines(GBytes *text) {
    GPtrArray *lines = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    size_t size, start = 0;
    const char *bytes = g_bytes_get_data(text, &size);
    for (size_t i = 0; i <= size; i++) {
        if (i < size && bytes[i] != '\n' && bytes[i] != '\r')
            continue;
        g_ptr_array_add(lines, g_bytes_new_from_bytes(text, start, i - start));
        i += i + 1 < size && bytes[i] == '\r' && bytes[i + 1] == '\n';
        start = i + 1;
    }
    return lines;
}

/* A line's text -> its number plus 1, or 0 if it occurs twice. */
static GHashTable *index_lines(Part part) {
    GHashTable *index = g_hash_table_new(g_bytes_hash, g_bytes_equal);
    for (uint32_t i = part.first; i < part.end; i++) {
        bool is_repeat = g_hash_table_contains(index, part.lines[i]);
        g_hash_table_insert(index, part.lines[i], GUINT_TO_POINTER(is_repeat ? 0 : i + 1));
    }
    return index;
}

static bool is_empty(Part part) {
    return part.first == part.end;
}

static void pair_ends(Part *old, Part *new, uint32_t *map) {
    while (!is_empty(*old) && !is_empty(*new) &&
           g_bytes_equal(old->lines[old->first], new->lines[new->first]))
        map[old->first++] = new->first++;
    while (!is_empty(*old) && !is_empty(*new) &&
           g_bytes_equal(old->lines[old->end - 1], new->lines[new->end - 1]))
        map[--old->end] = --new->end;
}

static void pair_in_order(Part old, Part new, uint32_t *map) {
    pair_ends(&old, &new, map);
    uint32_t last = is_empty(new) ? new.first : new.end - 1;
    for (uint32_t i = old.first; i < old.end; i++)
        map[i] = MIN(new.first + (i - old.first), last);
}

/* Anchors need not keep their order, so the lines of a function that was moved follow it. */
static void pair_by_anchors(Part old, Part new, uint32_t *map) {
    g_autoptr(GHashTable) in_old = index_lines(old), in_new = index_lines(new);
    for (uint32_t i = old.first; i < old.end; i++) {
        uint32_t found = GPOINTER_TO_UINT(g_hash_table_lookup(in_new, old.lines[i]));
        if (!found || !g_hash_table_lookup(in_old, old.lines[i]))
            continue;
        uint32_t until = found > new.first ? found - 1 : new.end;
        pair_in_order((Part){old.lines, old.first, i}, (Part){new.lines, new.first, until}, map);
        map[i] = found - 1;
        old.first = i + 1;
        new.first = found;
    }
    pair_in_order(old, new, map);
}

GArray *line_map_new(GBytes *before, GBytes *after) {
    g_autoptr(GPtrArray) old_lines = split_lines(before), new_lines = split_lines(after);
    Part old = {(GBytes **)old_lines->pdata, 0, old_lines->len};
    Part new = {(GBytes **)new_lines->pdata, 0, new_lines->len};
    GArray *map = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(uint32_t)), old.end);
    pair_ends(&old, &new, (uint32_t *)map->data);
    pair_by_anchors(old, new, (uint32_t *)map->data);
    return map;
}
