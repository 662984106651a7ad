/* The Unit itself with its pointers cleared, then each table, padded to 8 bytes. */
#include "ir/pack.h"

#include <string.h>

static size_t padded(size_t size) {
    return (size + 7) & ~(size_t)7;
}

static size_t packed_size(const Unit *unit) {
    size_t size = sizeof *unit;
#define X(Row, table) size += padded(unit->table##_count * sizeof(Row));
    UNIT_TABLES(X)
#undef X
    return size;
}

GBytes *unit_pack(const Unit *unit) {
    size_t size = packed_size(unit);
    Unit *header = g_malloc0(size);
    header->file = unit->file;
    header->is_kernel = unit->is_kernel;
    header->has_annotations = unit->has_annotations;
    char *at = (char *)(header + 1);
#define X(Row, table)                                                                              \
    header->table##_count = unit->table##_count;                                                   \
    memcpy(at, unit->table, unit->table##_count * sizeof(Row));                                    \
    at += padded(unit->table##_count * sizeof(Row));
    UNIT_TABLES(X)
#undef X
    return g_bytes_new_take(header, size);
}

bool unit_unpack(const void *bytes, size_t size, Unit *unit) {
    if (size < sizeof *unit || size != packed_size(bytes))
        return false;
    *unit = *(const Unit *)bytes;
    const char *at = (const char *)bytes + sizeof *unit;
#define X(Row, table)                                                                              \
    unit->table = (const Row *)at;                                                                 \
    at += padded(unit->table##_count * sizeof(Row));
    UNIT_TABLES(X)
#undef X
    return true;
}
