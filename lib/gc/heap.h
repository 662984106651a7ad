/* A collected heap's private state.
 *
 * The range is cut into blocks, and each bitmap has a bit for every word of it. `live` covers every
 * word of every object, so a run of set bits is a run of whole objects, and a run of clear bits in
 * an old block is a hole to allocate in. Marking fills `marks` the same way; sweeping is swapping
 * the two. A large object has only its first two bits set.
 *
 * Between collections, every old slot that holds a young pointer is in `remembered`.
 */
#ifndef TENURE_GC_HEAP_H
#define TENURE_GC_HEAP_H

#include <tenure/gc.h>

#include "../heap/system.h"
#include "../own/plan.h"

enum {
    WORD = 8,
    BLOCK_SIZE = 1 << TN_GC_BLOCK_SHIFT_,
    BLOCK_WORDS = BLOCK_SIZE / WORD,
    LANES = TN_GC_LANES_,
    ANY_LANE = LANES, /* for what fits no small hole, and for blocks of mixed sizes */
};

typedef enum {
    BLOCK_FREE,
    BLOCK_SMALL,      /* ordinary objects, young or old */
    BLOCK_LARGE,      /* the first block of a large object */
    BLOCK_LARGE_REST, /* a later one */
} BlockUse;

typedef struct {
    uint8_t use;
    uint8_t lane;    /* SMALL: which one has first call on its holes */
    uint32_t span;   /* LARGE: its number of blocks. LARGE_REST: the distance to the first */
    uint32_t header; /* LARGE: where the object's header is */
    uint32_t bytes;  /* SMALL: live after the last marking */
} Block;

typedef tn_gc_region_ Region;
typedef tn_gc_slot_ Slot;
typedef LIST(void *) Objects;
typedef LIST(uint32_t) BlockList;

/* A region that is being filled. Its objects enter the bitmaps when it is closed. */
typedef struct {
    uintptr_t start;
    Region free;
} Filling;

/* The holes that one lane fills. */
typedef struct {
    BlockList blocks;  /* its own, that other lanes passed over in `recyclable` */
    Region unsearched; /* of the current block */
} Holes;

typedef struct Handle {
    struct Handle *previous, *next;
    void *object;
    struct Heap *heap;
    int strength;
} Handle;

/* Part of an object that is too long to mark in one step. */
typedef struct {
    void *object;
    size_t next_element;
} Remainder;

typedef struct Heap {
    tn_gc_heap front;
    uintptr_t lane_starts[LANES]; /* from here to each cursor is not in the bitmaps yet */
    tn_gc_options options;
    tn_gc_statistics statistics;
    uintptr_t stack_low, stack_high;
    const char *program_frames; /* during a pause: the part of the stack from here up */

    void *mapping;
    size_t mapping_size;
    Block *blocks;
    uint64_t *live, *marks, *remembered_bits;
    uint64_t *taken; /* a bit for each block that is not free */
    size_t block_count, blocks_used;
    size_t limit;          /* on the bytes of blocks in use */
    size_t blocks_touched; /* none from here on has memory behind it */
    size_t first_free;     /* no block before it is free */

    BlockList young_blocks;
    BlockList recyclable; /* old blocks with holes, the next to use last */
    Holes holes[LANES + 1];
    Filling old[LANES + 1]; /* where survivors go, by lane */
    LIST(Slot *) remembered;

    Objects gray;
    LIST(Remainder) remainders;

    /* Rings, by strength. A handle is fresh until its object is known to be old. */
    Handle fresh_handles[TN_GC_STRENGTHS_], old_handles[TN_GC_STRENGTHS_];

    Objects finalizable; /* the objects with a drop; those before `old_finalizable` are old */
    size_t old_finalizable;
    Objects dying; /* unreachable, and kept only for their drops */
    bool finalizing;

    size_t young_size;
    size_t pause_after;    /* how much is allocated between pauses */
    size_t since_pause;    /* how much has been */
    size_t last_scanned;   /* objects, by the last scavenge */
    size_t slow_stores;    /* since the heap last settled, or young objects last filled a region */
    size_t since_marking;  /* bytes that entered the old space since the last marking ended */
    size_t marking_began;  /* what that was when the marking under way began */
    size_t marking_credit; /* how much of it marking has kept pace with */
    size_t surely_live, blocks_after_sweep;
    unsigned pretenuring; /* for how many more pauses new objects are born old */
    unsigned pretenure_streak;
    unsigned long_scavenges; /* in a row */
} Heap;

static inline Heap *heap_of(const tn_gc_heap *front) {
    return (Heap *)front;
}

static inline bool heap_contains(const Heap *heap, const void *address) {
    return (uintptr_t)address - heap->front.base < heap->front.size;
}

static inline size_t word_index(const Heap *heap, const void *address) {
    return ((uintptr_t)address - heap->front.base) / WORD;
}

static inline uint64_t *word_at(const Heap *heap, size_t index) {
    return (uint64_t *)heap->front.base + index;
}

static inline size_t block_index(const Heap *heap, const void *address) {
    return ((uintptr_t)address - heap->front.base) / BLOCK_SIZE;
}

static inline uintptr_t block_start(const Heap *heap, size_t block) {
    return heap->front.base + block * BLOCK_SIZE;
}

static inline bool is_young(const Heap *heap, const void *address) {
    return tn_gc_is_young_(&heap->front, address);
}

#endif
