/* Slabs: runs of pages cut into blocks of one class, from which thread caches fill.
 *
 * A bitmap outside the slab lists its free slots, so blocks come out in address order and a write
 * to a freed block cannot mislead the heap. Threads are spread over shards, each with a lock and
 * slabs of its own; a block always returns to the shard that it came from.
 */
#ifndef TENURE_HEAP_SLABS_H
#define TENURE_HEAP_SLABS_H

#include "range.h"

#pragma GCC visibility push(hidden)

static inline size_t class_size(size_t size_class) {
    if (size_class <= 16)
        return size_class * 16;
    return (5 + (size_class - 17) % 4) << (6 + (size_class - 17) / 4);
}

/* The shard with the fewest threads, which now has one more. */
unsigned tn_slabs_join(void);
void tn_slabs_leave(unsigned shard);

/* How many threads there are for each shard, rounded up. Those above one cannot all be running. */
unsigned tn_slabs_crowding(void);

/* Pages for a large block, by way of the shard's spare run. See spare.h. */
size_t tn_slabs_take_pages(unsigned shard, size_t count);
void tn_slabs_release_pages(unsigned shard, size_t first, size_t count);
void tn_slabs_flush_spare(unsigned shard);

/* Releases every shard's spare run and idle slabs. */
void tn_slabs_trim(void);

/* Stores up to `wanted` blocks downward from `end`, and returns how many. */
size_t tn_slabs_take(unsigned shard, size_t size_class, void **end, size_t wanted);

typedef struct {
    size_t slab_changes; /* how often a block's slab was not that of the block before */
    bool sparse;         /* the last block's pool is large, and nearly all free */
} Returned;

Returned tn_slabs_return(size_t size_class, void *const *blocks, size_t count);

/* How many blocks, live or free, the shard's slabs of a class hold. */
size_t tn_slabs_slots(unsigned shard, size_t size_class);

void tn_slabs_each_lock(LockAction *action);

#pragma GCC visibility pop

#endif
