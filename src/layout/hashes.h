/* A table keyed by 64-bit hashes or addresses, for the loops that run millions of times.
 *
 * Keys are stored in line, which GHashTable cannot do for a wide key. Zero is not a key.
 */
#ifndef TENURE_LAYOUT_HASHES_H
#define TENURE_LAYOUT_HASHES_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t key;
    void *value;
} HashSlot;

typedef struct {
    HashSlot *slots;
    size_t capacity, count;
} Hashes;

static inline uint64_t hash_mix(uint64_t hash, uint64_t value) {
    unsigned __int128 product =
        (unsigned __int128)(hash ^ value ^ 0x2d358dccaa6c78a5) * 0x9e3779b97f4a7c15;
    return ((uint64_t)product ^ (uint64_t)(product >> 64)) + hash;
}

static inline HashSlot *hashes_probe(const Hashes *table, uint64_t key) {
    size_t mask = table->capacity - 1, at = (key * 0x9e3779b97f4a7c15) >> 32 & mask;
    while (table->slots[at].key && table->slots[at].key != key)
        at = (at + 1) & mask;
    return &table->slots[at];
}

static inline void *hashes_get(const Hashes *table, uint64_t key) {
    return table->capacity ? hashes_probe(table, key)->value : NULL;
}

void hashes_put(Hashes *table, uint64_t key, void *value);

/* Adds the key, and tells whether it was there already. */
bool hashes_seen(Hashes *table, uint64_t key);

/* Forgets the keys but keeps the room. */
void hashes_empty(Hashes *table);
void hashes_clear(Hashes *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Hashes, hashes_clear)

#endif
