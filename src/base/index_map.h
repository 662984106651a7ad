/* A map from addresses or 64-bit hashes to row numbers, for the lookups made at every node. */
#ifndef TENURE_BASE_INDEX_MAP_H
#define TENURE_BASE_INDEX_MAP_H

#include <stdint.h>

typedef struct {
    uint64_t key;
    uint32_t row;
} IndexSlot;

/* All zero is an empty map. */
typedef struct {
    IndexSlot *slots;
    uint32_t capacity, count;
} IndexMap;

/* 0 when the key is absent, so row 0 cannot be stored. */
uint32_t index_map_get(const IndexMap *map, uint64_t key);
void index_map_put(IndexMap *map, uint64_t key, uint32_t row);
void index_map_clear(IndexMap *map);

#endif
