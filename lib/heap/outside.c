#include "outside.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "density.h"
#include "table.h"

static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;
static Table sizes;

#ifdef TN_HEAP_IS_MALLOC
bool tn_outside_is_borrowing(void) {
    return false;
}
#else
static bool is_malloc_watched(void) {
    const char *choice = getenv("TENURE_HEAP"), *preload = getenv("LD_PRELOAD");
    if (choice && !strcmp(choice, "own"))
        return false;
    if (__sanitizer_get_allocated_size || (choice && !strcmp(choice, "malloc")))
        return true;
    return preload && (strstr(preload, "vgpreload_memcheck") || strstr(preload, "tenure-watch"));
}

bool tn_outside_is_borrowing(void) {
    static enum { UNKNOWN, NO, YES } known;
    __typeof__(known) answer = __atomic_load_n(&known, __ATOMIC_RELAXED);
    if (UNLIKELY(answer == UNKNOWN)) {
        answer = is_malloc_watched() ? YES : NO;
        __atomic_store_n(&known, answer, __ATOMIC_RELAXED);
    }
    return answer == YES;
}
#endif

/* Whole huge pages, which the kernel aligns and can move cheaply. */
static size_t mapping_size(size_t size) {
    return round_up(larger(size, 1),
                    size >= 8 * HUGE_PAGE_SIZE ? HUGE_PAGE_SIZE : (size_t)getpagesize());
}

static void *map_aligned(size_t size, size_t align) {
    size_t slack = align > (size_t)getpagesize() ? align : 0;
    char *start = tn_system_map(size + slack);
    if (!start)
        return NULL;
    char *block = (char *)round_up((uintptr_t)start, align);
    tn_system_unmap(start, block - start);
    tn_system_unmap(block + size, start + slack - block);
    tn_density_block_begins(block, size, true);
    return block;
}

static void *borrow(size_t size, size_t align, bool zeroed) {
    void *block;
    if (posix_memalign(&block, larger(align, 16), size))
        return NULL;
    return zeroed ? memset(block, 0, size) : block;
}

static void give_back(void *block, size_t size) {
    if (tn_outside_is_borrowing()) {
        free(block);
        return;
    }
    tn_density_block_ends(block, size);
    tn_system_unmap(block, size);
}

void *tn_outside_allocate(size_t size, size_t align, bool zeroed) {
    bool borrowing = tn_outside_is_borrowing();
    if (!borrowing)
        size = mapping_size(size);
    void *block = borrowing ? borrow(size, align, zeroed) : map_aligned(size, align);
    if (!block)
        return NULL;
    lock(&table_lock);
    bool has_room = tn_table_reserve(&sizes);
    if (has_room)
        tn_table_insert(&sizes, (uintptr_t)block, size);
    unlock(&table_lock);
    if (has_room)
        return block;
    give_back(block, size);
    return NULL;
}

static bool look_up(const void *block, size_t *size, bool remove) {
    lock(&table_lock);
    Entry *entry = tn_table_find(&sizes, (uintptr_t)block);
    if (entry) {
        *size = entry->value;
        if (remove)
            tn_table_erase(&sizes, entry);
    }
    unlock(&table_lock);
    return entry;
}

bool tn_outside_free(void *block) {
    size_t size;
    if (!look_up(block, &size, true))
        return false;
    give_back(block, size);
    return true;
}

bool tn_outside_size(const void *block, size_t *size) {
    return look_up(block, size, false);
}

void *tn_outside_resize(void *block, size_t size, size_t align) {
    if (tn_outside_is_borrowing() || align > (size_t)getpagesize())
        return NULL;
    size = mapping_size(size);
    void *moved = NULL;
    lock(&table_lock);
    Entry *entry = tn_table_find(&sizes, (uintptr_t)block);
    if (entry)
        tn_density_block_ends(block, entry->value);
    if (entry && entry->value == size) {
        moved = block;
    } else if (entry && (moved = tn_system_remap(block, entry->value, size))) {
        tn_table_erase(&sizes, entry);
        tn_table_insert(&sizes, (uintptr_t)moved, size);
    }
    unlock(&table_lock);
    return moved;
}

const char *tn_outside_block_around(const void *address) {
    const char *block = NULL;
    lock(&table_lock);
    for (size_t index = 0; index < sizes.capacity && !block; index++) {
        Entry entry = sizes.entries[index];
        if (entry.key && (uintptr_t)address - ~entry.key < entry.value)
            block = (const char *)~entry.key;
    }
    unlock(&table_lock);
    return block;
}

void tn_outside_each_lock(LockAction *action) {
    action(&table_lock);
}
