/* Open addressing with linear probing, at most half full. */
#include "base/index_map.h"

#include <glib.h>

static IndexSlot *find_slot(const IndexMap *map, uint64_t key) {
    uint32_t at = (key * 0x9e3779b97f4a7c15u) >> 32;
    for (;; at++) {
        IndexSlot *slot = &map->slots[at & (map->capacity - 1)];
        if (!slot->row || slot->key == key)
            return slot;
    }
}

static void grow(IndexMap *map) {
    IndexMap old = *map;
    map->capacity = old.capacity ? old.capacity * 4 : 128;
    map->slots = g_new0(IndexSlot, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i].row)
            *find_slot(map, old.slots[i].key) = old.slots[i];
    g_free(old.slots);
}

uint32_t index_map_get(const IndexMap *map, uint64_t key) {
    return map->count ? find_slot(map, key)->row : 0;
}

void index_map_put(IndexMap *map, uint64_t key, uint32_t row) {
    if (map->count >= map->capacity / 2)
        grow(map);
    IndexSlot *slot = find_slot(map, key);
    map->count += !slot->row;
    *slot = (IndexSlot){key, row};
}

void index_map_clear(IndexMap *map) {
    g_free(map->slots);
    *map = (IndexMap){0};
}
