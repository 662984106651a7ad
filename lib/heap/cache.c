#include "cache.h"

#include <string.h>

#include "slabs.h"

enum {
    MOST_BLOCKS = 2048,
    NARROW_CAPACITY = 8,
    MOST_MISSES = 64,
    FIRST_FILL = 2,
    FETCH_AHEAD = 2048,
    MOST_SPARE_CACHES = 16,
    /* libc frees a few blocks after a thread's destructors have run, too late to end a cache. */
    FREES_BEFORE_CACHING = 32,
};

#define BIN_BYTES (128 * KIB)
#define ONE_WAY_BIN_BYTES (32 * KIB)
#define FIRST_BIN_BYTES (2 * KIB)
#define BYTES_PER_MISS 128

/* The stale pointers in a cache would hide leaks from a watched program's report. */
#ifdef TN_HEAP_IS_WATCHED
#define CACHES_ALLOWED false
#else
#define CACHES_ALLOWED true
#endif

typedef enum { RAN_EMPTY = 1, RAN_FULL = 2 } Miss;

/* Bins start narrow and side by side, so that an idle thread touches two pages and not thirty. Only
 * its own thread can empty a bin, so one that sleeps strands it: capacity is earned by use. */
typedef struct {
    void **bottom, **wide_bottom;
    uint16_t capacity;
    uint16_t misses;     /* since the capacity last changed */
    uint16_t next_fill;  /* doubles, so that a thread that allocates little takes little */
    uint8_t miss_kinds;  /* those that this thread has had */
    bool has_overflowed; /* since it was last filled */
} Bin;

typedef struct Cache {
    TnHeapCache fast;
    Bin bins[TN_HEAP_CLASSES];
    unsigned shard;
    struct Cache *next_spare;
    void *narrow_slots[TN_HEAP_CLASSES][1 + NARROW_CAPACITY];
    void *slots[];
} Cache;

static void *no_blocks[1];

static TnHeapCache no_cache = {
    .tops = {[0 ... TN_HEAP_CLASSES - 1] = no_blocks + 1},
    .ends = {[0 ... TN_HEAP_CLASSES - 1] = no_blocks + 1},
};

THREAD_LOCAL TnHeapCache *tn_heap_cache = &no_cache;
static THREAD_LOCAL bool thread_has_ended;
static THREAD_LOCAL uint8_t uncached_frees;

static pthread_mutex_t spares_lock = PTHREAD_MUTEX_INITIALIZER;
static Cache *spares;
static unsigned spare_count;
static pthread_key_t exit_key;
static bool has_exit_key;

static size_t bin_capacity(size_t size_class) {
    if (!size_class)
        return 0;
    size_t size = class_size(size_class);
    return smaller(larger(BIN_BYTES / size, smaller(4 * BIN_BYTES / size, 8)), MOST_BLOCKS);
}

static size_t cache_size(void) {
    size_t slots = 0;
    for (size_t size_class = 0; size_class < TN_HEAP_CLASSES; size_class++)
        slots += 1 + bin_capacity(size_class);
    return CACHE_STAGGER + sizeof(Cache) + slots * sizeof(void *);
}

static Cache *own_cache(void) {
    return tn_heap_cache == &no_cache ? NULL : (Cache *)tn_heap_cache;
}

static Returned empty_bin(Cache *cache, size_t size_class) {
    void **bottom = cache->bins[size_class].bottom;
    size_t count = cache->fast.tops[size_class] - bottom;
    cache->fast.tops[size_class] = bottom;
    return count ? tn_slabs_return(size_class, bottom, count) : (Returned){0};
}

static void set_bin_open(Cache *cache, size_t size_class, bool open) {
    const Bin *bin = &cache->bins[size_class];
    cache->fast.ends[size_class] = bin->bottom + (open ? bin->capacity : 0);
}

/* For an empty bin. */
static void resize_bin(Cache *cache, size_t size_class, size_t capacity) {
    Bin *bin = &cache->bins[size_class];
    INVARIANT(capacity <= bin_capacity(size_class));
    bin->bottom = cache->fast.tops[size_class] =
        capacity <= NARROW_CAPACITY ? cache->narrow_slots[size_class] + 1 : bin->wide_bottom;
    bin->capacity = capacity;
    bin->misses = 0;
    set_bin_open(cache, size_class, true);
}

/* An empty bin that was of no help doubles: soon for small blocks, which cost little to hold. The
 * threads of a shard share what one thread alone may hold of the largest. A bin that is only ever
 * filled, or only emptied, reuses nothing, and needs no more than a batch. */
static void note_miss(Cache *cache, size_t size_class, Miss kind) {
    Bin *bin = &cache->bins[size_class];
    INVARIANT(cache->fast.tops[size_class] == bin->bottom && !bin->bottom[-1]);
    size_t size = class_size(size_class);
    bin->miss_kinds |= kind;
    if (++bin->misses < smaller(size / BYTES_PER_MISS, MOST_MISSES))
        return;
    size_t share = 4 * BIN_BYTES / tn_slabs_crowding() / size;
    if (bin->miss_kinds != (RAN_EMPTY | RAN_FULL))
        share = smaller(share, larger(ONE_WAY_BIN_BYTES / size, NARROW_CAPACITY));
    resize_bin(
        cache, size_class,
        smaller(larger(2 * (size_t)bin->capacity, 1), smaller(bin_capacity(size_class), share)));
}

void tn_cache_empty(void) {
    Cache *cache = own_cache();
    for (size_t size_class = 1; cache && size_class < TN_HEAP_CLASSES; size_class++) {
        empty_bin(cache, size_class);
        void *last = cache->fast.last_freed[size_class];
        cache->fast.last_freed[size_class] = NULL;
        if (last)
            tn_slabs_return(size_class, &last, 1);
        cache->bins[size_class].next_fill = FIRST_FILL;
    }
}

static void end_cache(void *argument) {
    Cache *cache = argument;
    tn_cache_empty();
    tn_heap_cache = &no_cache;
    thread_has_ended = true;
    tn_slabs_leave(cache->shard);

    lock(&spares_lock);
    bool kept = spare_count < MOST_SPARE_CACHES;
    if (kept) {
        cache->next_spare = spares;
        spares = cache;
        spare_count++;
    }
    unlock(&spares_lock);
    if (!kept)
        tn_system_unmap((char *)cache - CACHE_STAGGER, cache_size());
}

/* A plugin that holds a static copy of the library must leave no destructor behind. */
static __attribute__((destructor)) void forget_exit_key(void) {
    lock(&spares_lock);
    if (has_exit_key)
        pthread_key_delete(exit_key);
    has_exit_key = false;
    unlock(&spares_lock);
}

static Cache *new_cache(void) {
    char *mapping = tn_system_map(cache_size());
    if (!mapping)
        return NULL;
    Cache *cache = (Cache *)(mapping + CACHE_STAGGER);
    void **bottom = cache->slots + 1;
    for (size_t size_class = 0; size_class < TN_HEAP_CLASSES; size_class++) {
        cache->bins[size_class] = (Bin){.wide_bottom = bottom, .next_fill = FIRST_FILL};
        bottom += bin_capacity(size_class) + 1;
    }
    return cache;
}

/* NULL if the thread must do without. */
static Cache *start_cache(void) {
    if (thread_has_ended || !CACHES_ALLOWED)
        return NULL;
    lock(&spares_lock);
    if (!has_exit_key)
        has_exit_key = pthread_key_create(&exit_key, end_cache) == 0;
    bool can_end = has_exit_key;
    pthread_key_t key = exit_key;
    Cache *cache = can_end ? spares : NULL;
    if (cache) {
        spares = cache->next_spare;
        spare_count--;
    }
    unlock(&spares_lock);
    if (!can_end || (!cache && !(cache = new_cache())))
        return NULL;
    for (size_t size_class = 0; size_class < TN_HEAP_CLASSES; size_class++) {
        cache->bins[size_class].miss_kinds = 0;
        resize_bin(cache, size_class,
                   size_class ? smaller(FIRST_BIN_BYTES / class_size(size_class), NARROW_CAPACITY)
                              : 0);
    }
    cache->shard = tn_slabs_join();
    tn_heap_cache = &cache->fast;
    pthread_setspecific(key, cache); /* may allocate, so it comes last */
    return cache;
}

static void learn_range(TnHeapCache *fast) {
    fast->granules = range_known_pages() * PAGE_GRANULES;
    fast->base = tn_range.base;
    fast->classes_origin =
        (uintptr_t)tn_range.classes - tn_range.base / TN_HEAP_GRANULE / PAGE_GRANULES;
    fast->states = tn_range.states;
    fast->states_origin = (uintptr_t)tn_range.states - tn_range.base / TN_HEAP_GRANULE;
}

static bool fill_bin(Cache *cache, size_t size_class) {
    Bin *bin = &cache->bins[size_class];
    note_miss(cache, size_class, RAN_EMPTY);
    if (!bin->capacity)
        return false;
    size_t wanted = smaller(bin->next_fill, (bin->capacity + 1) / 2);
    size_t taken = tn_slabs_take(cache->shard, size_class, bin->bottom + wanted, wanted);
    if (!taken)
        return false;
    if (taken < wanted)
        memmove(bin->bottom, bin->bottom + wanted - taken, taken * sizeof(void *));
    cache->fast.tops[size_class] = bin->bottom + taken;
    bin->next_fill = 2 * wanted;
    bin->has_overflowed = false;
    cache->fast.fetch_ahead = 0;
    set_bin_open(cache, size_class, true);
    learn_range(&cache->fast);
    return true;
}

void *tn_cache_allocate(size_t size_class) {
    Cache *cache = own_cache();
    void *block = NULL;
    if ((cache || (cache = start_cache())) &&
        (tn_heap_cache_take(size_class, &block) ||
         (fill_bin(cache, size_class) && tn_heap_cache_take(size_class, &block))))
        return block;
    if (!tn_slabs_take(cache ? cache->shard : 0, size_class, &block + 1, 1))
        return NULL;
    INVARIANT(!*state_of(block));
    *state_of(block) = size_class;
    return block;
}

/* A cached block keeps its whole slab from being given back. So while a large structure is freed in
 * scattered order, the bin closes and blocks go straight to their slabs. Allocating reopens it. */
static void make_room(Cache *cache, size_t size_class) {
    Bin *bin = &cache->bins[size_class];
    Returned returned = empty_bin(cache, size_class);
    note_miss(cache, size_class, RAN_FULL);
    if (bin->has_overflowed && returned.sparse && returned.slab_changes > 4)
        set_bin_open(cache, size_class, false);
    cache->fast.fetch_ahead = bin->has_overflowed ? FETCH_AHEAD : 0;
    bin->has_overflowed = true;
}

void tn_cache_free(size_t size_class, void *block) {
    Cache *cache = own_cache();
    if (!cache && ++uncached_frees >= FREES_BEFORE_CACHING)
        cache = start_cache();
    if (cache) {
        TnHeapCache *fast = &cache->fast;
        learn_range(fast);
        if (fast->tops[size_class] - cache->bins[size_class].bottom ==
            cache->bins[size_class].capacity)
            make_room(cache, size_class);
        if (tn_heap_cache_push(fast, size_class, block, state_of(block)))
            return;
    }
    *state_of(block) = 0;
    Returned returned = tn_slabs_return(size_class, &block, 1);
    if (cache && !returned.sparse)
        set_bin_open(cache, size_class, true);
}

unsigned tn_cache_shard(bool is_allocating) {
    const Cache *cache = own_cache();
    if (!cache && is_allocating)
        cache = start_cache();
    return cache ? cache->shard : 0;
}

void tn_cache_each_lock(LockAction *action) {
    action(&spares_lock);
}
