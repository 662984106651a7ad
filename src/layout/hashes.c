/* Growth and clean-up of the table in hashes.h. */
#include "layout/hashes.h"

#include <string.h>

static void grow(Hashes *table) {
    Hashes old = *table;
    table->capacity = MAX(64, old.capacity * 2);
    table->slots = g_new0(HashSlot, table->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].key)
            *hashes_probe(table, old.slots[i].key) = old.slots[i];
    g_free(old.slots);
}

void hashes_put(Hashes *table, uint64_t key, void *value) {
    if (!key)
        return;
    if (table->count * 2 >= table->capacity)
        grow(table);
    HashSlot *slot = hashes_probe(table, key);
    table->count += !slot->key;
    *slot = (HashSlot){key, value};
}

bool hashes_seen(Hashes *table, uint64_t key) {
    size_t before = table->count;
    hashes_put(table, key, table);
    return key && table->count == before;
}

void hashes_empty(Hashes *table) {
    if (table->count)
        memset(table->slots, 0, table->capacity * sizeof *table->slots);
    table->count = 0;
}

void hashes_clear(Hashes *table) {
    g_free(table->slots);
    *table = (Hashes){0};
}
