/* Blocks of every size: sends each request to the caches, the pages or the outside.
 *
 * The inline functions are the fast paths for sizes known only at run time, shared by libtenure's
 * entry points and by malloc's.
 */
#ifndef TENURE_HEAP_BLOCKS_H
#define TENURE_HEAP_BLOCKS_H

#include <string.h>

#include "slabs.h"

#pragma GCC visibility push(hidden)

enum { LARGEST_TABLED_SIZE = 4096 };

/* The class of each size, by granules rounded up: a load, where a branch would be mispredicted. */
extern const uint8_t tn_blocks_class_table[LARGEST_TABLED_SIZE / TN_HEAP_GRANULE + 1];

/* Those that return NULL also set errno. */
void *tn_blocks_allocate(size_t size, size_t align, bool zeroed);
void *tn_blocks_resize(void *block, size_t size, size_t align);
/* Copies a live block into a new one, and frees it. One that shrinks stays if there is no room. */
void *tn_blocks_move(void *block, size_t old_size, size_t size, size_t align);
void tn_blocks_free(void *block);
/* As tn_heap_trim. False if there was no memory to give back. */
bool tn_blocks_trim(void);

/* A pointer of any type. */
typedef void *__attribute__((may_alias)) AnyBlock;

/* As tn_free for each, with the same checks. It is faster for those of that class. */
void tn_blocks_free_all(size_t size_class, const AnyBlock *blocks, size_t count);

/* Says why `operation` cannot be done to the address, and aborts. */
__attribute__((noreturn, cold)) void tn_blocks_reject(const char *operation, const void *address);

static inline bool take_cached(size_t size, void **block) {
    size_t size_class;
    if (LIKELY(size <= LARGEST_TABLED_SIZE))
        size_class = tn_blocks_class_table[(size + 15) / 16];
    else if (size <= TN_HEAP_LARGEST_CLASS_SIZE)
        size_class = tn_heap_class_of(size, 1);
    else
        return false;
    TnHeapCache *cache = tn_heap_cache;
    if (UNLIKELY(!tn_heap_cache_take(size_class, block)))
        return false;
    cache->newest = *block;
    cache->newest_class = size_class;
    return true;
}

static inline void *allocate_block(size_t size) {
    void *block;
    return LIKELY(take_cached(size, &block)) ? block : tn_blocks_allocate(size, 1, false);
}

/* `align` is a power of two. The class of a multiple of it has blocks that are so aligned. */
static inline void *allocate_aligned_block(size_t size, size_t align) {
    size_t last = (size - (size != 0)) | (align - 1);
    void *block;
    return LIKELY(align <= HEAP_PAGE_SIZE && last < SIZE_MAX && take_cached(last + 1, &block))
               ? block
               : tn_blocks_allocate(size, align, false);
}

static inline void *allocate_zeroed_block(size_t size) {
    void *block;
    return LIKELY(take_cached(size, &block)) ? memset(block, 0, size)
                                             : tn_blocks_allocate(size, 1, true);
}

/* The state byte has the class too, but the pages' table is smaller and so answers sooner. A
 * temporary, freed before the next allocation, need not wait for either. */
static inline void free_block(void *block) {
    TnHeapCache *cache = tn_heap_cache;
    uintptr_t granule = tn_heap_granule_of(cache->base, block);
    if (LIKELY(granule < cache->granules)) {
        uint8_t *state = cache->states + granule;
        if (UNLIKELY(block == cache->newest) && LIKELY(*state == cache->newest_class) &&
            LIKELY(tn_heap_cache_push(cache, cache->newest_class, block, state)))
            return;
        const uint8_t *classes = (const uint8_t *)cache->classes_origin;
        size_t size_class = classes[(uintptr_t)block / TN_HEAP_GRANULE / PAGE_GRANULES];
        if (LIKELY(*state) && LIKELY(tn_heap_cache_push(cache, size_class, block, state)))
            return;
    }
    if (block)
        tn_blocks_free(block);
}

/* A small block stays where it is until it would be more than half empty. */
static inline bool still_suits(size_t block_size, size_t size) {
    return size <= block_size && size + TN_HEAP_GRANULE >= block_size / 2;
}

static inline void *resize_block(void *block, size_t size) {
    const TnHeapCache *cache = tn_heap_cache;
    uintptr_t granule = tn_heap_granule_of(cache->base, block);
    if (UNLIKELY(granule >= cache->granules || !cache->states[granule]))
        return tn_blocks_resize(block, size, 1);
    size_t old_size = class_size(cache->states[granule]);
    if (still_suits(old_size, size))
        return block;
    /* What has grown a little will grow again: skipping a class halves the copying. */
    if (size > old_size && old_size <= LARGEST_TABLED_SIZE)
        size = larger(size, old_size + old_size / 4 + 1);
    return tn_blocks_move(block, old_size, size, 1);
}

#pragma GCC visibility pop

#endif
