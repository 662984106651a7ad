#include "blocks.h"

#include <errno.h>
#include <string.h>
#include <tenure/heap.h>

#include "cache.h"
#include "density.h"
#include "outside.h"
#include "pages.h"
#include "slabs.h"

/* Freed pages are kept for reuse only up to about this much, so more gains nothing in the range. */
#define LARGEST_IN_RANGE (64 * MIB)

// clang-format off
const uint8_t tn_blocks_class_table[] = {
    1, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16,
    [17 ... 20] = 17, [21 ... 24] = 18, [25 ... 28] = 19, [29 ... 32] = 20,
    [33 ... 40] = 21, [41 ... 48] = 22, [49 ... 56] = 23, [57 ... 64] = 24,
    [65 ... 80] = 25, [81 ... 96] = 26, [97 ... 112] = 27, [113 ... 128] = 28,
    [129 ... 160] = 29, [161 ... 192] = 30, [193 ... 224] = 31, [225 ... 256] = 32,
};
// clang-format on

/* For an address in range: the class of the live small block that starts there, or 0. */
static size_t live_class(const void *address) {
    return (uintptr_t)address % TN_HEAP_GRANULE ? 0 : *state_of(address);
}

/* For an address in range: the length of the live large block that starts there, or 0. */
static size_t live_pages(const void *address) {
    if ((uintptr_t)address % HEAP_PAGE_SIZE)
        return 0;
    return __atomic_load_n(&tn_range.pages[page_index(address)].large_pages, __ATOMIC_RELAXED);
}

static size_t exchange_pages(size_t first, size_t count) {
    return __atomic_exchange_n(&tn_range.pages[first].large_pages, count, __ATOMIC_RELAXED);
}

static bool find_size(const void *block, size_t *size) {
    if (!range_holds(block))
        return tn_outside_size(block, size);
    size_t size_class = live_class(block);
    *size = size_class ? class_size(size_class) : live_pages(block) * HEAP_PAGE_SIZE;
    return *size;
}

static const char *block_around(const char *address) {
    if (!range_holds(address))
        return tn_outside_block_around(address);
    const char *start = address - (uintptr_t)address % TN_HEAP_GRANULE;
    for (size_t size; range_holds(start); start -= TN_HEAP_GRANULE) {
        if (find_size(start, &size))
            return address < start + size ? start : NULL;
        if (address - start > TN_HEAP_LARGEST_CLASS_SIZE && (uintptr_t)start % HEAP_PAGE_SIZE == 0)
            start -= HEAP_PAGE_SIZE - TN_HEAP_GRANULE;
    }
    return NULL;
}

void tn_blocks_reject(const char *operation, const void *address) {
    const char *block = block_around(address);
    if (block)
        tn_system_abort("invalid %s of %p: it points %td bytes into the block at %p", operation,
                        address, (const char *)address - block, (const void *)block);
    tn_system_abort("invalid %s of %p: %s", operation, address,
                    range_holds(address) && (uintptr_t)address % TN_HEAP_GRANULE == 0
                        ? "it is not a live block; most likely it was already freed"
                        : "it did not come from this heap, or was already freed");
}

static void *allocate_small(size_t size, size_t align, bool zeroed) {
    size_t size_class = tn_heap_class_of(size, align);
    void *block;
    if (!tn_heap_cache_take(size_class, &block))
        block = tn_cache_allocate(size_class);
    return block && zeroed ? memset(block, 0, size) : block;
}

/* An aligned block is no shorter than its alignment, so the gaps before such blocks are too short
 * to be searched again for the next. */
static void *allocate_large(size_t size, size_t align, bool zeroed) {
    size_t count = pages_for(larger(size, align)), first;
    if (zeroed || align > HEAP_PAGE_SIZE) {
        /* Only the pages can choose an address, or know which of them are zero already. */
        tn_slabs_flush_spare(tn_cache_shard(true));
        first = tn_pages_take(count, pages_for(align), zeroed ? size : 0);
    } else {
        first = tn_slabs_take_pages(tn_cache_shard(true), count);
    }
    if (first == NO_PAGE)
        return NULL;
    tn_density_block_begins(page_address(first), count * HEAP_PAGE_SIZE, false);
    tn_range.pages[first].began_large = true;
    INVARIANT(!live_pages(page_address(first)) && !live_class(page_address(first)));
    __atomic_store_n(&tn_range.pages[first].large_pages, count, __ATOMIC_RELAXED);
    return page_address(first);
}

static void *allocate_in_range(size_t size, size_t align, bool zeroed) {
    bool is_mostly_padding = align > larger(4 * size, TN_HEAP_LARGEST_CLASS_SIZE);
    if (is_mostly_padding || tn_outside_is_borrowing())
        return NULL;
    return size <= TN_HEAP_LARGEST_CLASS_SIZE && align <= HEAP_PAGE_SIZE
               ? allocate_small(size, align, zeroed)
               : allocate_large(size, align, zeroed);
}

static void *allocate_anywhere(size_t size, size_t align, bool zeroed) {
    void *block = size <= LARGEST_IN_RANGE ? allocate_in_range(size, align, zeroed) : NULL;
    if (!block)
        block = tn_outside_allocate(size, align, zeroed);
    /* Under a limit on address space, a hole in the range may be all that is left. */
    if (!block && size > LARGEST_IN_RANGE)
        block = allocate_in_range(size, align, zeroed);
    return block;
}

static void check_alignment(size_t align) {
    if (UNLIKELY(!is_power_of_two(align)))
        tn_system_abort("invalid alignment %zu: it is not a power of two", align);
}

void *tn_blocks_allocate(size_t size, size_t align, bool zeroed) {
    check_alignment(align);
    void *block = NULL;
    if (size <= PTRDIFF_MAX / 2 && !(block = allocate_anywhere(size, align, zeroed))) {
        tn_heap_trim();
        block = allocate_anywhere(size, align, zeroed);
    }
    if (!block)
        errno = ENOMEM;
    return block;
}

static bool try_free(void *block) {
    if (!range_holds(block))
        return tn_outside_free(block);
    size_t size_class = live_class(block);
    if (size_class) {
        tn_cache_free(size_class, block);
        return true;
    }
    size_t count = live_pages(block) ? exchange_pages(page_index(block), 0) : 0;
    if (!count)
        return false;
    tn_density_block_ends(block, count * HEAP_PAGE_SIZE);
    tn_slabs_release_pages(tn_cache_shard(false), page_index(block), count);
    return true;
}

void tn_blocks_free(void *block) {
    if (!try_free(block))
        tn_blocks_reject("free", block);
}

/* A store to a state byte could alias the cache, so the loop works on copies of its fields. */
static size_t cache_leading(size_t size_class, const AnyBlock *blocks, size_t count) {
    TnHeapCache *cache = tn_heap_cache;
    uintptr_t base = cache->base, granules = cache->granules;
    uint8_t *states = cache->states;
    void **top = cache->tops[size_class];
    ptrdiff_t room = cache->ends[size_class] - top;
    size_t done = 0;
    for (count = room > 0 ? smaller(count, room) : 0; done < count; done++) {
        void *block = blocks[done];
        uintptr_t granule = tn_heap_granule_of(base, block);
        if (UNLIKELY(granule >= granules || states[granule] != size_class))
            break;
        states[granule] = 0;
        top[done] = block;
    }
    /* Threads without a cache share one, which must not be written. */
    if (done)
        cache->tops[size_class] = top + done;
    return done;
}

void tn_blocks_free_all(size_t size_class, const AnyBlock *blocks, size_t count) {
    for (size_t done = 0; (done += cache_leading(size_class, blocks + done, count - done)) < count;)
        free_block(blocks[done++]);
}

static bool resize_large(void *block, size_t old_size, size_t size) {
    size_t first = page_index(block), old_count = pages_for(old_size), count = pages_for(size);
    if (count > old_count)
        tn_slabs_flush_spare(tn_cache_shard(true));
    if (count > old_count && !tn_pages_take_at(first + old_count, count - old_count))
        return false;
    exchange_pages(first, count);
    if (count < old_count)
        tn_pages_release(first + count, old_count - count);
    return true;
}

static void *resize_without_copying(void *block, size_t old_size, size_t size, size_t align) {
    if ((uintptr_t)block & (align - 1) || size > PTRDIFF_MAX / 2)
        return NULL;
    bool stays_large = size > TN_HEAP_LARGEST_CLASS_SIZE;
    if (!range_holds(block))
        return stays_large ? tn_outside_resize(block, size, align) : NULL;
    if (old_size <= TN_HEAP_LARGEST_CLASS_SIZE)
        return still_suits(old_size, size) ? block : NULL;
    return stays_large && resize_large(block, old_size, size) ? block : NULL;
}

void *tn_blocks_move(void *block, size_t old_size, size_t size, size_t align) {
    void *moved =
        align <= TN_HEAP_GRANULE ? allocate_block(size) : tn_blocks_allocate(size, align, false);
    if (moved) {
        memcpy(moved, block, smaller(size, old_size));
        free_block(block);
    } else if (size <= old_size && !((uintptr_t)block & (align - 1))) {
        size_t smallest_large = TN_HEAP_LARGEST_CLASS_SIZE + 1;
        if (old_size > smallest_large && size < smallest_large)
            moved = resize_without_copying(block, old_size, smallest_large, align);
        return moved ?: block;
    }
    return moved;
}

void *tn_blocks_resize(void *block, size_t size, size_t align) {
    if (!block)
        return tn_heap_allocate(size, align);
    check_alignment(align);
    size_t old_size;
    if (!find_size(block, &old_size))
        tn_blocks_reject("realloc", block);
    void *resized = resize_without_copying(block, old_size, size, align);
    return resized ? resized : tn_blocks_move(block, old_size, size, align);
}

static bool is_usual(size_t align) {
    return LIKELY(align <= TN_HEAP_GRANULE && is_power_of_two(align));
}

void *tn_heap_allocate(size_t size, size_t align) {
    if (is_usual(align))
        return allocate_block(size);
    check_alignment(align);
    return allocate_aligned_block(size, align);
}

void *tn_try_alloc_zeroed(size_t size, size_t align) {
    return is_usual(align) ? allocate_zeroed_block(size) : tn_blocks_allocate(size, align, true);
}

void *tn_try_realloc(void *block, size_t size, size_t align) {
    return is_usual(align) ? resize_block(block, size) : tn_blocks_resize(block, size, align);
}

void tn_free(void *block) {
    free_block(block);
}

size_t tn_usable_size(const void *block) {
    size_t size = 0;
    if (block && !find_size(block, &size))
        tn_blocks_reject("size query", block);
    return size;
}

bool tn_is_live(const void *address) {
    size_t size;
    return find_size(address, &size);
}

bool tn_blocks_trim(void) {
    tn_cache_empty();
    tn_slabs_trim();
    return tn_pages_trim();
}

void tn_heap_trim(void) {
    tn_blocks_trim();
}

void tn_out_of_memory(size_t size) {
    tn_system_abort("out of memory: could not allocate %zu bytes", size);
}
