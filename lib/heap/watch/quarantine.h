/* Holds freed blocks back from reuse, filled with a pattern that a later write would spoil.
 * The caller locks. */
#ifndef TENURE_HEAP_WATCH_QUARANTINE_H
#define TENURE_HEAP_WATCH_QUARANTINE_H

#include "../system.h"

typedef struct {
    uintptr_t key; /* the address inverted */
    size_t size, usable;
    uint32_t allocated_at, freed_at;
} FreedBlock;

void quarantine_open(size_t bytes);
/* Whether a block of this size should move on every realloc, so that its old address is watched. */
bool quarantine_wants(size_t usable);
/* Takes the block over, and frees it in time. Aborts if one that leaves was written to. */
void quarantine_add(FreedBlock freed);
/* Checks and frees every block. */
void quarantine_drain(void);
/* Slow: for messages. */
const FreedBlock *quarantine_find(const void *address);

#endif
