#include "quarantine.h"

#include <string.h>

#include "../blocks.h"
#include "ledger.h"

/* As a pointer, the pattern is not a valid address; as a number, it is conspicuous. */
enum { PATTERN = 0xdf, SMALLEST_COST = 64 };

static FreedBlock *queue;
static size_t capacity, oldest, count;
static size_t budget, spent;

void quarantine_open(size_t bytes) {
    capacity = bytes / SMALLEST_COST + 1;
    queue = bytes ? tn_system_map(capacity * sizeof *queue) : NULL;
    if (bytes && !queue)
        tn_system_abort("out of memory: no room for a quarantine of %zu bytes", bytes);
    budget = bytes;
}

bool quarantine_wants(size_t usable) {
    return usable <= budget / 4;
}

static size_t cost_of(const FreedBlock *freed) {
    return larger(smaller(freed->usable, budget / 4), SMALLEST_COST);
}

/* A huge block gives its memory back instead, and so reads as zero. */
static int pattern_for(const FreedBlock *freed) {
    return quarantine_wants(freed->usable) || freed->usable < MIB ? PATTERN : 0;
}

static void release_oldest(void) {
    const FreedBlock *freed = &queue[oldest];
    uint8_t *block = (uint8_t *)~freed->key;
    int pattern = pattern_for(freed);
    if (block[0] != pattern || memcmp(block, block + 1, freed->usable - 1) != 0) {
        size_t offset = 0;
        while (block[offset] == pattern && offset < freed->usable - 1)
            offset++;
        record->fault = (Fault){true, UNKNOWN_SITE, freed->allocated_at, freed->freed_at};
        ledger_close();
        tn_system_abort("write after free at %p: %zu bytes into the freed block of %zu bytes at %p",
                        (void *)(block + offset), offset, freed->size, (void *)block);
    }
    tn_blocks_free(block);
    spent -= cost_of(freed);
    oldest = (oldest + 1) % capacity;
    count--;
}

void quarantine_add(FreedBlock freed) {
    void *block = (void *)~freed.key;
    if (!budget) {
        tn_blocks_free(block);
        return;
    }
    while (count && spent + cost_of(&freed) > budget)
        release_oldest();
    if (pattern_for(&freed) || !tn_system_discard(block, freed.usable))
        memset(block, pattern_for(&freed), freed.usable);
    queue[(oldest + count++) % capacity] = freed;
    spent += cost_of(&freed);
}

void quarantine_drain(void) {
    while (count)
        release_oldest();
}

const FreedBlock *quarantine_find(const void *address) {
    for (size_t age = 0; age < count; age++) {
        const FreedBlock *freed = &queue[(oldest + age) % capacity];
        if ((uintptr_t)address - ~freed->key < freed->usable)
            return freed;
    }
    return NULL;
}
