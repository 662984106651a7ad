/* The part of the heap that is compiled into callers. Nothing here is for direct use.
 *
 * Small blocks lie in one range of addresses, which has a state byte for each 16 bytes: the size
 * class where a live block starts, and 0 everywhere else. So one load tells whether a free is
 * valid, and nothing that a program writes into a block, live or freed, can change the answer.
 */
#ifndef TENURE_HEAP_CACHE_H
#define TENURE_HEAP_CACHE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TN_HEAP_INLINE static inline __attribute__((always_inline, unused))

enum {
    TN_HEAP_GRANULE = 16,
    TN_HEAP_LARGEST_CLASS_SIZE = 256 * 1024,
    TN_HEAP_CLASSES = 57, /* counting class 0, which has no blocks */
};

typedef struct {
    uintptr_t base;           /* where the range starts */
    uintptr_t granules;       /* how much of it this thread knows to exist */
    uint8_t *states;          /* indexed by (address - base) / 16 */
    uintptr_t states_origin;  /* the same bytes, indexed by address / 16 */
    uintptr_t classes_origin; /* each page's class, indexed by address / page size */
    /* A stack of free blocks for each class, with a null below its bottom. */
    void **tops[TN_HEAP_CLASSES], **ends[TN_HEAP_CLASSES];
    /* One more free block for each class, or null, that only constant sizes use. Passing through it
     * needs no update of a top, for which the next allocation would have to wait. */
    void *last_freed[TN_HEAP_CLASSES];
    /* The latest block whose size was not a constant, and its class then. Only a hint. */
    void *newest;
    size_t newest_class;
    /* How far past a freed block to prefetch: 0 unless much is being freed at once. */
    size_t fetch_ahead;
} TnHeapCache;

/* Never null: a thread without a cache points to one that is both empty and full. */
extern __thread TnHeapCache *tn_heap_cache __attribute__((tls_model("initial-exec")));

__attribute__((malloc)) void *tn_heap_allocate(size_t size, size_t align);

#define TN_HEAP_HAS_CONSTANT_CLASS(size, align)                                                    \
    (__builtin_constant_p(size) && __builtin_constant_p(align) &&                                  \
     (size) <= TN_HEAP_LARGEST_CLASS_SIZE && (align) - 1 < 4096 && !((align) & ((align) - 1)))

/* Classes step by 16 bytes up to 256, then four times in each doubling. The class of a multiple of
 * `align` has a size that is such a multiple too, which is what aligns its blocks. */
TN_HEAP_INLINE size_t tn_heap_class_of(size_t size, size_t align) {
    size_t last = (size - (size != 0)) | (align - 1);
    if (last < 256)
        return last / 16 + 1;
    size_t doubling = 63 - (size_t)__builtin_clzll(last);
    return 4 * doubling + (last >> (doubling - 2)) - 19;
}

/* Rotating sends a misaligned address out of range, so one comparison tests both. */
TN_HEAP_INLINE uintptr_t tn_heap_granule_of(uintptr_t base, const void *address) {
    uintptr_t offset = (uintptr_t)address - base;
    return offset >> 4 | offset << 60;
}

/* The stores are volatile to keep their order: the other one is a third slower on AMD's Zen. */
TN_HEAP_INLINE bool tn_heap_cache_take(size_t size_class, void **block) {
    TnHeapCache *cache = tn_heap_cache;
    void **top = cache->tops[size_class];
    *block = top[-1];
    if (__builtin_expect(!*block, 0))
        return false;
    uint8_t *state = (uint8_t *)(cache->states_origin + ((uintptr_t)*block >> 4));
    *(volatile uint8_t *)state = (uint8_t)size_class;
    *(void **volatile *)&cache->tops[size_class] = top - 1;
    return true;
}

/* For a constant class; where classes vary, the extra branch would be mispredicted. */
TN_HEAP_INLINE bool tn_heap_cache_get(size_t size_class, void **block) {
    TnHeapCache *cache = tn_heap_cache;
    *block = cache->last_freed[size_class];
    if (!*block)
        return tn_heap_cache_take(size_class, block);
    cache->last_freed[size_class] = NULL;
    *(uint8_t *)(cache->states_origin + ((uintptr_t)*block >> 4)) = (uint8_t)size_class;
    return true;
}

/* Frees a live block of that class, unless the cache is full. */
TN_HEAP_INLINE bool tn_heap_cache_push(TnHeapCache *cache, size_t size_class, void *block,
                                       uint8_t *state) {
    void **top = cache->tops[size_class];
    if (__builtin_expect(top == cache->ends[size_class], 0))
        return false;
    /* A structure tends to be freed in the order that it was built, which is that of addresses. The
     * walk that frees it jumps about, so the processor does not see this by itself. At other times,
     * the block itself is the next to be used. */
    __builtin_prefetch((const void *)((uintptr_t)block + cache->fetch_ahead));
    *top = block;
    cache->tops[size_class] = top + 1;
    *state = 0;
    return true;
}

TN_HEAP_INLINE bool tn_heap_cache_put(size_t size_class, void *block) {
    TnHeapCache *cache = tn_heap_cache;
    uintptr_t granule = tn_heap_granule_of(cache->base, block);
    if (__builtin_expect(granule >= cache->granules, 0))
        return false;
    uint8_t *state = cache->states + granule;
    if (__builtin_expect(*state != size_class, 0))
        return false;
    if (cache->last_freed[size_class])
        return tn_heap_cache_push(cache, size_class, block, state);
    cache->last_freed[size_class] = block;
    *state = 0;
    return true;
}

#ifdef __cplusplus
}
#endif

#endif
