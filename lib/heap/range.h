/* The range of addresses that holds all but the hugest blocks, and the tables that describe it.
 *
 * Nothing is reserved, so a limit on address space is charged only for what is in use. The range
 * starts terabytes away from where the kernel puts mappings, and it and each table are extended in
 * place. Tables never shrink or move: an address once in range can always be looked up.
 */
#ifndef TENURE_HEAP_RANGE_H
#define TENURE_HEAP_RANGE_H

#include <tenure/heap_cache.h>

#include "system.h"

#pragma GCC visibility push(hidden)

#define HEAP_PAGE_SIZE (64 * KIB)
#define PAGE_GRANULES (HEAP_PAGE_SIZE / TN_HEAP_GRANULE)
#define PAGE_SLOT_WORDS (PAGE_GRANULES / 64)
#define HUGE_PAGE_PAGES (HUGE_PAGE_SIZE / HEAP_PAGE_SIZE)

/* Processors match loads to pending stores by the low 12 bits of their addresses. The first block,
 * its state, its page's class and the thread's cache would all have the same, and stall. */
enum { CACHE_STAGGER = 1024, CLASSES_STAGGER = 2048 };

/* A run of pages in use is a slab of small blocks or one large block. Its first page tells. */
typedef struct Page {
    _Alignas(64) struct Page *next; /* among the slabs of a pool that have free slots */
    struct Page *previous;
    uint32_t head;        /* in every page of a slab: the index of the first */
    uint32_t large_pages; /* the length of the live large block that starts here, or 0 */
    uint32_t reciprocal;  /* of the block size, times 2 to the 32 */
    uint16_t slots, free_slots;
    uint8_t size_class; /* 0 unless a slab starts here */
    uint8_t shard;
    bool is_idle;     /* a slab that is kept although all its slots are free */
    bool began_large; /* a large block started here, and no slab's block has since */
} Page;

typedef struct {
    uintptr_t base;
    size_t known_pages;  /* covered by the tables; only grows, and is read without a lock */
    size_t mapped_pages; /* backed by memory */
    uint8_t *states;     /* see <tenure/heap_cache.h> */
    uint8_t *classes;    /* for each page: the class of the slab that it is or last was in */
    Page *pages;
    uint64_t *slot_bits;  /* PAGE_SLOT_WORDS for each page: the free slots of its slab */
    uint64_t *free_bits;  /* a bit for each page: it is mapped and not in use */
    uint64_t *dirty_bits; /* a bit for each page: it is free and may hold old data */
} Range;

extern Range tn_range;

/* These three are called under the lock of the pages. */
bool tn_range_grow(size_t pages);
void tn_range_shrink(size_t pages);
/* Gives back the memory behind free pages and their table entries, leaving them zero. */
void tn_range_discard(size_t first, size_t count);

static inline size_t range_known_pages(void) {
    return __atomic_load_n(&tn_range.known_pages, __ATOMIC_ACQUIRE);
}

static inline bool range_holds(const void *address) {
    size_t pages = range_known_pages();
    return pages && ((uintptr_t)address - tn_range.base) / HEAP_PAGE_SIZE < pages;
}

static inline size_t pages_for(size_t size) {
    return (size + HEAP_PAGE_SIZE - 1) / HEAP_PAGE_SIZE;
}

static inline size_t page_index(const void *address) {
    return ((uintptr_t)address - tn_range.base) / HEAP_PAGE_SIZE;
}

static inline char *page_address(size_t index) {
    return (char *)(tn_range.base + index * HEAP_PAGE_SIZE);
}

static inline uint8_t *state_of(const void *address) {
    return tn_range.states + ((uintptr_t)address - tn_range.base) / TN_HEAP_GRANULE;
}

#pragma GCC visibility pop

#endif
