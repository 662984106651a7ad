#include "table.h"

static size_t home_of(const Table *table, uintptr_t key) {
    return key * 0x9e3779b97f4a7c15 >> (64 - __builtin_ctzll(table->capacity));
}

/* The entry with that key, or the unused one where it belongs. */
static Entry *probe(const Table *table, uintptr_t key) {
    size_t index = home_of(table, key);
    while (table->entries[index].key && table->entries[index].key != key)
        index = (index + 1) & (table->capacity - 1);
    return &table->entries[index];
}

Entry *tn_table_find(const Table *table, uintptr_t address) {
    Entry *entry = table->capacity ? probe(table, ~address) : NULL;
    return entry && entry->key ? entry : NULL;
}

bool tn_table_reserve(Table *table) {
    if (table->count < table->capacity / 2)
        return true;
    Table grown = {.capacity = larger(2 * table->capacity, 256), .count = table->count};
    grown.entries = tn_system_map(grown.capacity * sizeof(Entry));
    if (!grown.entries)
        return false;
    tn_system_prefer_huge_pages(grown.entries, grown.capacity * sizeof(Entry));
    for (size_t index = 0; index < table->capacity; index++)
        if (table->entries[index].key)
            *probe(&grown, table->entries[index].key) = table->entries[index];
    tn_system_unmap(table->entries, table->capacity * sizeof(Entry));
    *table = grown;
    return true;
}

void tn_table_insert(Table *table, uintptr_t address, size_t value) {
    *probe(table, ~address) = (Entry){~address, value};
    table->count++;
}

/* Moves later entries back into the hole, so that no probe ends early. */
void tn_table_erase(Table *table, Entry *entry) {
    Entry *entries = table->entries;
    size_t mask = table->capacity - 1, hole = entry - entries;
    for (size_t index = (hole + 1) & mask; entries[index].key; index = (index + 1) & mask) {
        if (((index - home_of(table, entries[index].key)) & mask) >= ((index - hole) & mask)) {
            entries[hole] = entries[index];
            hole = index;
        }
    }
    entries[hole].key = 0;
    table->count--;
}
