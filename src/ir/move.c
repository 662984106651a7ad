/* The new paths are added to the strings, so that no other id changes. */
#include "ir/move.h"

#include <string.h>

#include "base/index_map.h"
#include "ir/fingerprints.h"
#include "ir/pack.h"

GBytes *unit_move(const Unit *unit, Move move) {
    g_autoptr(GString) strings = g_string_new_len(unit->strings, unit->strings_count);
    IndexMap moved = {0};
    for (uint32_t at = 0; at < unit->strings_count; at += strlen(unit->strings + at) + 1) {
        const char *rest = path_past(move.from, unit->strings + at);
        if (rest) {
            index_map_put(&moved, at, strings->len);
            g_string_append_len(g_string_append(strings, move.to), rest, strlen(rest) + 1);
        }
    }
    Unit copy = *unit;
    copy.strings = strings->str;
    copy.strings_count = strings->len;
    size_t size;
    Unit *packed = g_bytes_unref_to_data(unit_pack(&copy), &size);
    unit_unpack(packed, size, &copy);

#define MOVE(id) ((StringId *)&(id))->index = index_map_get(&moved, (id).index) ?: (id).index
#define MOVE_ALL(table, member)                                                                    \
    for (uint32_t i = 0; i < copy.table##_count; i++)                                              \
    MOVE(copy.table[i].member)
    MOVE(packed->file);
    MOVE_ALL(types, name);
    MOVE_ALL(fields, span.file);
    MOVE_ALL(symbols, span.file);
    MOVE_ALL(symbols, declared.file);
    MOVE_ALL(locals, span.file);
    MOVE_ALL(blocks, span.file);
    MOVE_ALL(statements, span.file);
    MOVE_ALL(arguments, span.file);
    MOVE_ALL(cases, span.file);
    set_fingerprints(&copy, (Body *)copy.bodies);
    index_map_clear(&moved);
    return g_bytes_new_take(packed, size);
}
