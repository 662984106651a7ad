/* The slow side of a thread's cache: making it, filling it, emptying it, and ending it. */
#ifndef TENURE_HEAP_THREAD_CACHE_H
#define TENURE_HEAP_THREAD_CACHE_H

#include "range.h"

#pragma GCC visibility push(hidden)

/* A block of a class that the cache has none of, or NULL. */
void *tn_cache_allocate(size_t size_class);
/* Frees a live block that the cache had no room for, or did not know to be in range. */
void tn_cache_free(size_t size_class, void *block);
/* This thread's shard. One that only frees is given none of its own, as it may be ending. */
unsigned tn_cache_shard(bool is_allocating);
/* Returns every block in this thread's cache to its slab. */
void tn_cache_empty(void);
void tn_cache_each_lock(LockAction *action);

#pragma GCC visibility pop

#endif
