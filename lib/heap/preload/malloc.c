/* malloc and its family on this heap, with glibc's behaviour wherever C leaves a choice.
 *
 * This file is in the preloaded libraries only, never in libtenure. C++'s `new` and `delete` arrive
 * through the C++ runtime, which keeps new-handlers, exceptions and replaced operators working.
 */
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <tenure/heap.h>
#include <unistd.h>

#include "../blocks.h"

#ifdef TN_HEAP_IS_WATCHED
#include "../watch/watch.h"
#define allocate_block(size) watch_allocate(size, 1, true)
#define allocate_aligned_block(size, align) watch_allocate(size, align, false)
#define allocate_zeroed_block allocate_block
#define resize_block(block, size) watch_resize(block, size, 1)
#define free_block watch_free
#define tn_usable_size watch_usable_size
#define tn_blocks_trim watch_trim
#endif

EXPORTED void free_sized(void *block, size_t size);
EXPORTED void free_aligned_sized(void *block, size_t align, size_t size);

/* An overflow gives a size that no allocation can meet. */
static size_t array_size(size_t count, size_t size) {
    size_t total;
    return __builtin_mul_overflow(count, size, &total) ? SIZE_MAX : total;
}

static void *resize(void *block, size_t size) {
    if (!block)
        return allocate_block(size);
    if (size)
        return resize_block(block, size);
    free_block(block);
    return NULL;
}

static void *invalid_alignment(void) {
    errno = EINVAL;
    return NULL;
}

/* glibc's headers give the parameters reserved names. */
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
/* On Intel, these two are up to half slower at other offsets within 256 bytes. */
EXPORTED __attribute__((aligned(256))) void *malloc(size_t size) {
    return allocate_block(size);
}

EXPORTED __attribute__((aligned(64))) void free(void *block) {
    free_block(block);
}

EXPORTED void *calloc(size_t count, size_t size) {
    return allocate_zeroed_block(array_size(count, size));
}

EXPORTED void *realloc(void *block, size_t size) {
    return resize(block, size);
}

EXPORTED void *reallocarray(void *block, size_t count, size_t size) {
    return resize(block, array_size(count, size));
}

EXPORTED void *aligned_alloc(size_t align, size_t size) {
    return is_power_of_two(align) ? allocate_aligned_block(size, align) : invalid_alignment();
}

EXPORTED int posix_memalign(void **result, size_t align, size_t size) {
    if (!is_power_of_two(align) || align < sizeof(void *))
        return EINVAL;
    void *block = allocate_aligned_block(size, align);
    if (!block)
        return ENOMEM;
    *result = block;
    return 0;
}

/* This older form rounds any alignment up to a power of two. */
EXPORTED void *memalign(size_t align, size_t size) {
    if (align > SIZE_MAX / 2 + 1)
        return invalid_alignment();
    size_t power = 1;
    while (power < align)
        power *= 2;
    return allocate_aligned_block(size, power);
}

EXPORTED void *valloc(size_t size) {
    return allocate_aligned_block(size, getpagesize());
}

EXPORTED void *pvalloc(size_t size) {
    return allocate_aligned_block(larger(round_up(size, getpagesize()), size), getpagesize());
}

void free_sized(void *block, size_t size) {
    (void)size;
    free_block(block);
}

void free_aligned_sized(void *block, size_t align, size_t size) {
    (void)align;
    free_sized(block, size);
}

EXPORTED size_t malloc_usable_size(void *block) {
    return tn_usable_size(block);
}

EXPORTED int malloc_trim(size_t pad) {
    (void)pad;
    return tn_blocks_trim();
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

/* glibc's other names for the same functions: a block must not cross from one heap to the other. */
#define ALSO_NAMED(function, name) __asm__(".globl " #name "\n.set " #name ", " #function)
ALSO_NAMED(malloc, __libc_malloc);
ALSO_NAMED(calloc, __libc_calloc);
ALSO_NAMED(realloc, __libc_realloc);
ALSO_NAMED(free, __libc_free);
ALSO_NAMED(free, cfree);
ALSO_NAMED(memalign, __libc_memalign);
ALSO_NAMED(valloc, __libc_valloc);
ALSO_NAMED(pvalloc, __libc_pvalloc);
