/* The heap under Box: size classes, thread caches, and a check on every free.
 *
 * Freeing or resizing an address that is not a live block prints a line that names the address,
 * then aborts. Any thread may free any block. These blocks are not malloc's: neither heap takes
 * the other's.
 *
 * `align` is a power of two; every block is aligned to at least 16. A size of 0 gives a block of
 * its own. Where size and alignment are constants, allocating and freeing are inline.
 */
#ifndef TENURE_HEAP_H
#define TENURE_HEAP_H

#include <stdbool.h>
#include <stddef.h>

#include "heap_cache.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Says how many bytes could not be had, and aborts. */
__attribute__((noreturn, cold)) void tn_out_of_memory(size_t size);

/* Frees a block of any size. NULL is ignored. */
void tn_free(void *block);

/* NULL when memory has run out. */
__attribute__((malloc, warn_unused_result)) void *tn_try_alloc_zeroed(size_t size, size_t align);

/* Resizes a block, perhaps moving it; a NULL block is allocated. When memory has run out, the
 * result is NULL and the block is as it was. */
__attribute__((warn_unused_result)) void *tn_try_realloc(void *block, size_t size, size_t align);

/* How many bytes of a live block may be used: at least as many as were asked for. */
size_t tn_usable_size(const void *block);

/* Whether a live block starts at this address. Any address may be asked about. */
bool tn_is_live(const void *address);

/* Gives this thread's cached blocks, and every free page, back to the system now. */
void tn_heap_trim(void);

/* NULL when memory has run out. */
TN_HEAP_INLINE __attribute__((malloc, warn_unused_result)) void *tn_try_alloc(size_t size,
                                                                              size_t align) {
    void *block;
    if (TN_HEAP_HAS_CONSTANT_CLASS(size, align) &&
        tn_heap_cache_get(tn_heap_class_of(size, align), &block))
        return block;
    return tn_heap_allocate(size, align);
}

/* tn_free, faster when told what the block was allocated with. A wrong size only costs time. */
TN_HEAP_INLINE void tn_free_sized(void *block, size_t size, size_t align) {
    if (!TN_HEAP_HAS_CONSTANT_CLASS(size, align) ||
        !tn_heap_cache_put(tn_heap_class_of(size, align), block))
        tn_free(block);
}

TN_HEAP_INLINE void *tn_heap_or_abort(void *block, size_t size) {
    if (__builtin_expect(!block, 0))
        tn_out_of_memory(size);
    return block;
}

/* These three abort when memory has run out. */

TN_HEAP_INLINE __attribute__((malloc, warn_unused_result)) void *tn_alloc(size_t size,
                                                                          size_t align) {
    return tn_heap_or_abort(tn_try_alloc(size, align), size);
}

TN_HEAP_INLINE __attribute__((malloc, warn_unused_result)) void *tn_alloc_zeroed(size_t size,
                                                                                 size_t align) {
    return tn_heap_or_abort(tn_try_alloc_zeroed(size, align), size);
}

TN_HEAP_INLINE __attribute__((warn_unused_result)) void *tn_realloc(void *block, size_t size,
                                                                    size_t align) {
    return tn_heap_or_abort(tn_try_realloc(block, size, align), size);
}

#ifdef __cplusplus
}
#endif

#endif
