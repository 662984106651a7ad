/* A hash table from an address to a number, in memory of its own. The caller locks. */
#ifndef TENURE_HEAP_TABLE_H
#define TENURE_HEAP_TABLE_H

#include "system.h"

#pragma GCC visibility push(hidden)

typedef struct {
    uintptr_t key; /* the address inverted, so that a leak checker sees no pointer; 0 if unused */
    size_t value;
} Entry;

typedef struct {
    Entry *entries;
    size_t capacity, count;
} Table;

Entry *tn_table_find(const Table *table, uintptr_t address);
/* Makes sure that one more entry fits. */
bool tn_table_reserve(Table *table);
/* Needs room, and an address that is not there yet. */
void tn_table_insert(Table *table, uintptr_t address, size_t value);
void tn_table_erase(Table *table, Entry *entry);

#pragma GCC visibility pop

#endif
