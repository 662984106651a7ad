#include "slabs.h"

#include <sched.h>
#include <string.h>

#include "spare.h"

enum { MOST_SHARDS = 32, MOST_IDLE_SLABS = 128, FETCH_DISTANCE = 8 };

#define SPARSE_POOL_BYTES (256 * KIB)

/* The slabs of one class in one shard. */
typedef struct {
    Page *first, *last; /* those with a free slot, the one that has had it longest first */
    size_t slots, free_slots;
} Pool;

typedef struct {
    _Alignas(128) pthread_mutex_t lock;
    unsigned threads;
    unsigned idle_slabs; /* wholly free, and kept as the only slab of their pool */
    SpareRun spare;
    Pool pools[TN_HEAP_CLASSES];
} Shard;

static Shard shards[MOST_SHARDS];
static unsigned thread_count;

/* More shards than can run at once would only strand memory. */
static unsigned useful_shards(void) {
    static unsigned known;
    unsigned count = __atomic_load_n(&known, __ATOMIC_RELAXED);
    if (!count) {
        KEEP_ERRNO;
        cpu_set_t processors;
        count = sched_getaffinity(0, sizeof processors, &processors)
                    ? MOST_SHARDS
                    : smaller(2 * (size_t)CPU_COUNT(&processors), MOST_SHARDS);
        __atomic_store_n(&known, count, __ATOMIC_RELAXED);
    }
    return count;
}

/* The fewest pages that waste at most a sixteenth. */
static size_t slab_pages(size_t size) {
    size_t pages = 1;
    while (pages * HEAP_PAGE_SIZE % size > pages * HEAP_PAGE_SIZE / 16)
        pages++;
    return pages;
}

static void enlist(Pool *pool, Page *slab) {
    slab->next = NULL;
    slab->previous = pool->last;
    *(pool->last ? &pool->last->next : &pool->first) = slab;
    pool->last = slab;
}

static void delist(Pool *pool, Page *slab) {
    *(slab->previous ? &slab->previous->next : &pool->first) = slab->next;
    *(slab->next ? &slab->next->previous : &pool->last) = slab->previous;
}

static bool add_slab(unsigned shard, size_t size_class) {
    size_t size = class_size(size_class), pages = slab_pages(size),
           slots = pages * HEAP_PAGE_SIZE / size;
    size_t first = spare_take(&shards[shard].spare, pages);
    if (first == NO_PAGE)
        return false;
    for (size_t page = first; page < first + pages; page++)
        tn_range.pages[page].head = first;
    Page *slab = &tn_range.pages[first];
    INVARIANT(!slab->size_class && !slab->large_pages);
    memset(tn_range.classes + first, (int)size_class, pages);
    slab->reciprocal = UINT32_MAX / size + 1;
    slab->size_class = size_class;
    slab->shard = shard;

    uint64_t *bits = tn_range.slot_bits + first * PAGE_SLOT_WORDS;
    memset(bits, 0xff, slots / 64 * sizeof *bits);
    if (slots % 64)
        bits[slots / 64] = UINT64_MAX >> (64 - slots % 64);

    /* Any small allocation would otherwise hide a second free of the large block. */
    slab->began_large &= slots >= 16;
    if (slab->began_large) {
        bits[0]--;
        slots--;
    }
    slab->slots = slab->free_slots = slots;

    Pool *pool = &shards[shard].pools[size_class];
    pool->slots += slots;
    pool->free_slots += slots;
    enlist(pool, slab);
    return true;
}

static void remove_slab(Pool *pool, Page *slab) {
    delist(pool, slab);
    pool->slots -= slab->free_slots;
    pool->free_slots -= slab->free_slots;
    size_t pages = slab_pages(class_size(slab->size_class));
    slab->size_class = 0;
    spare_release(&shards[slab->shard].spare, slab->head, pages);
}

/* Threads that live briefly would each make and remove a slab of every class that they use. */
static bool keep_idle(Shard *shard, const Pool *pool, Page *slab) {
    slab->is_idle = pool->slots == slab->slots &&
                    slab->slots * class_size(slab->size_class) <= HEAP_PAGE_SIZE &&
                    shard->idle_slabs < MOST_IDLE_SLABS / useful_shards();
    shard->idle_slabs += slab->is_idle;
    return slab->is_idle;
}

static void end_idleness(Page *slab) {
    shards[slab->shard].idle_slabs -= slab->is_idle;
    slab->is_idle = false;
}

static void take_slots(const Page *slab, size_t size, void **end, size_t count) {
    uint64_t *bits = tn_range.slot_bits + slab->head * PAGE_SLOT_WORDS;
    void **stop = end - count;
    for (char *start = page_address(slab->head); end != stop; bits++, start += 64 * size) {
        uint64_t word = *bits;
        if (word == UINT64_MAX && end - stop >= 64) {
            char *block = start;
#pragma GCC unroll 8
            for (int slot = 0; slot < 64; slot++, block += size)
                *--end = block;
            word = 0;
        }
        for (; word && end != stop; word &= word - 1)
            *--end = start + (size_t)__builtin_ctzll(word) * size;
        *bits = word;
    }
}

static size_t count_free_slots(const Page *slab) {
    const uint64_t *bits = tn_range.slot_bits + slab->head * PAGE_SLOT_WORDS;
    size_t count = 0;
    for (size_t word = 0; word * 64 < (size_t)slab->slots + slab->began_large; word++)
        count += __builtin_popcountll(bits[word]);
    return count;
}

size_t tn_slabs_take(unsigned shard, size_t size_class, void **end, size_t wanted) {
    Pool *pool = &shards[shard].pools[size_class];
    size_t taken = 0;
    lock(&shards[shard].lock);
    while (taken < wanted && (pool->first || (!taken && add_slab(shard, size_class)))) {
        Page *slab = pool->first;
        INVARIANT(slab->size_class == size_class && slab->shard == shard);
        INVARIANT(slab->free_slots && slab->free_slots == count_free_slots(slab));
        end_idleness(slab);
        size_t count = smaller(wanted - taken, slab->free_slots);
        take_slots(slab, class_size(size_class), end - taken, count);
        taken += count;
        slab->free_slots -= count;
        if (!slab->free_slots)
            delist(pool, slab);
    }
    pool->free_slots -= taken;
    unlock(&shards[shard].lock);
    return taken;
}

/* Two threads that free one block at the same instant can both find it live. It ends here. */
static __attribute__((noreturn, cold)) void freed_twice(const void *block) {
    tn_system_abort("double free of %p: two threads freed it at once", block);
}

static bool are_adjacent(void *const *blocks, size_t count, size_t size) {
    uintptr_t expected = (uintptr_t)blocks[0];
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++, expected += size)
        if ((uintptr_t)blocks[i] != expected)
            return false;
    return true;
}

/* Marks the leading blocks that lie in the slab as free, and returns how many there are. */
static size_t return_slots(const Page *slab, size_t size, void *const *blocks, size_t count) {
    size_t span = (slab->slots + slab->began_large) * size, reciprocal = slab->reciprocal;
    uint64_t *bits = tn_range.slot_bits + slab->head * PAGE_SLOT_WORDS;
    uintptr_t start = (uintptr_t)page_address(slab->head);
    size_t done = 0;
    for (size_t offset; done < count && (offset = (uintptr_t)blocks[done] - start) < span;) {
        size_t slot = offset * reciprocal >> 32, run = 1;
        uint64_t word = bits[slot / 64], mask = (uint64_t)1 << slot % 64;
        /* Blocks tend to be freed in the order that they were allocated. */
        if (slot % 64 == 0 && count - done >= 64 && offset + 64 * size <= span &&
            are_adjacent(blocks + done, 64, size)) {
            run = 64;
            mask = UINT64_MAX;
        }
        if (UNLIKELY(word & mask))
            freed_twice(blocks[done + __builtin_ctzll(word & mask) - slot % 64]);
        bits[slot / 64] = word | mask;
        done += run;
    }
    return done;
}

/* Blocks in scattered order each miss the cache twice. This guesses that the slab is one page. */
static void fetch_entries(const void *block, size_t reciprocal) {
    size_t page = page_index(block), slot = (uintptr_t)block % HEAP_PAGE_SIZE * reciprocal >> 32;
    __builtin_prefetch(&tn_range.pages[page]);
    __builtin_prefetch(&tn_range.slot_bits[page * PAGE_SLOT_WORDS + slot / 64]);
}

Returned tn_slabs_return(size_t size_class, void *const *blocks, size_t count) {
    size_t size = class_size(size_class);
    Returned returned = {0};
    Shard *held = NULL;
    for (size_t done = 0; done < count; returned.slab_changes++) {
        Page *slab = &tn_range.pages[tn_range.pages[page_index(blocks[done])].head];
        if (UNLIKELY(slab->size_class != size_class))
            freed_twice(blocks[done]);
        if (done + FETCH_DISTANCE < count)
            fetch_entries(blocks[done + FETCH_DISTANCE], slab->reciprocal);
        if (held != &shards[slab->shard]) {
            if (held)
                unlock(&held->lock);
            held = &shards[slab->shard];
            lock(&held->lock);
        }
        Pool *pool = &held->pools[size_class];
        size_t freed = return_slots(slab, size, blocks + done, count - done);
        if (UNLIKELY(!freed))
            freed_twice(blocks[done]);
        done += freed;
        if (!slab->free_slots)
            enlist(pool, slab);
        slab->free_slots += freed;
        pool->free_slots += freed;
        INVARIANT(slab->free_slots <= slab->slots && pool->free_slots <= pool->slots);
        if (slab->free_slots == slab->slots && !keep_idle(held, pool, slab))
            remove_slab(pool, slab);
    }
    if (held) {
        const Pool *pool = &held->pools[size_class];
        returned.sparse = pool->free_slots * size > SPARSE_POOL_BYTES &&
                          pool->free_slots > pool->slots - pool->slots / 4;
        unlock(&held->lock);
    }
    return returned;
}

size_t tn_slabs_take_pages(unsigned shard, size_t count) {
    return spare_take(&shards[shard].spare, count);
}

void tn_slabs_release_pages(unsigned shard, size_t first, size_t count) {
    spare_release(&shards[shard].spare, first, count);
}

void tn_slabs_flush_spare(unsigned shard) {
    spare_flush(&shards[shard].spare);
}

void tn_slabs_trim(void) {
    for (Shard *shard = shards; shard < shards + MOST_SHARDS; shard++) {
        lock(&shard->lock);
        for (Pool *pool = shard->pools; shard->idle_slabs; pool++) {
            INVARIANT(pool < shard->pools + TN_HEAP_CLASSES);
            Page *slab = pool->first;
            if (slab && slab->is_idle) {
                end_idleness(slab);
                remove_slab(pool, slab);
            }
        }
        unlock(&shard->lock);
        spare_flush(&shard->spare);
    }
}

size_t tn_slabs_slots(unsigned shard, size_t size_class) {
    lock(&shards[shard].lock);
    size_t slots = shards[shard].pools[size_class].slots;
    unlock(&shards[shard].lock);
    return slots;
}

unsigned tn_slabs_join(void) {
    unsigned best = 0, fewest = UINT32_MAX;
    for (unsigned shard = 0, count = useful_shards(); shard < count && fewest; shard++) {
        unsigned threads = __atomic_load_n(&shards[shard].threads, __ATOMIC_RELAXED);
        if (threads < fewest) {
            best = shard;
            fewest = threads;
        }
    }
    __atomic_fetch_add(&shards[best].threads, 1, __ATOMIC_RELAXED);
    __atomic_fetch_add(&thread_count, 1, __ATOMIC_RELAXED);
    return best;
}

void tn_slabs_leave(unsigned shard) {
    __atomic_fetch_sub(&thread_count, 1, __ATOMIC_RELAXED);
    if (!__atomic_sub_fetch(&shards[shard].threads, 1, __ATOMIC_RELAXED))
        tn_slabs_flush_spare(shard);
}

unsigned tn_slabs_crowding(void) {
    return (__atomic_load_n(&thread_count, __ATOMIC_RELAXED) - 1) / useful_shards() + 1;
}

void tn_slabs_each_lock(LockAction *action) {
    for (unsigned shard = 0; shard < MOST_SHARDS; shard++)
        action(&shards[shard].lock);
}
