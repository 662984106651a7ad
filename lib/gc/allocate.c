/* Allocation, off the fast path: new regions, and the objects that are born old. */
#include <string.h>

#include "schedule.h"
#include "space.h"

/* Near the limit, lanes share what is left, or each new size would force a collection. */
static Region split_another_lane(Heap *heap, size_t size) {
    for (size_t lane = 0; lane < LANES; lane++) {
        Region *other = &heap->front.lanes[lane];
        size_t room = other->limit - other->cursor;
        if (room >= size) {
            uintptr_t end = other->limit;
            other->limit -= larger(size, room / 2 / WORD * WORD);
            return (Region){other->limit, end};
        }
    }
    return (Region){0};
}

/* A region of old space may be used only while there are no young objects: what is allocated in it
 * inline is initialised without the barrier. */
static bool open_region(Heap *heap, size_t lane, size_t size) {
    Region region = {0};
    if (!heap->pretenuring || heap->young_blocks.length)
        region = tn_space_take_young(heap);
    if (!region.cursor && !heap->young_blocks.length)
        region = tn_space_take_old(heap, lane, size);
    if (!region.cursor)
        region = split_another_lane(heap, size);
    heap->front.lanes[lane] = region;
    heap->lane_starts[lane] = region.cursor;
    return region.cursor != 0;
}

static uint64_t *allocate_ordinary(Heap *heap, size_t size) {
    size_t lane = tn_gc_lane_(size / WORD);
    Region *region = &heap->front.lanes[lane];
    if (region->cursor + size > region->limit) {
        if (heap->pretenuring && !heap->young_blocks.length && size > LARGEST_SMALL) {
            heap->since_pause += size;
            heap->statistics.allocated_bytes += size;
            return (uint64_t *)tn_space_allocate_old(heap, size);
        }
        if (!open_region(heap, lane, size))
            return NULL;
    }
    region->cursor += size;
    return (uint64_t *)(region->cursor - size);
}

/* The gap before it is left out of the bitmaps, so it is a hole like any other. */
static uint64_t *allocate_aligned(Heap *heap, size_t size, size_t align) {
    tn_space_flush(heap);
    uintptr_t room = tn_space_allocate_old(heap, size + align - WORD);
    if (!room)
        return NULL;
    uintptr_t start = round_up(room + WORD, align) - WORD;
    Filling *filling = &heap->old[survivor_lane(size + align - WORD)];
    filling->start = start;
    filling->free.cursor = start + size;
    heap->since_pause += size;
    heap->statistics.allocated_bytes += size;
    return (uint64_t *)start;
}

static uint64_t *allocate_large(Heap *heap, size_t size, size_t align) {
    size_t offset = larger(align, 2 * WORD) - WORD;
    size_t count = (offset + size + BLOCK_SIZE - 1) / BLOCK_SIZE;
    size_t block = tn_space_take(heap, count, BLOCK_LARGE);
    if (block == NO_BLOCK)
        return NULL;
    heap->blocks[block].header = (uint32_t)offset;
    uint64_t *header = (uint64_t *)(block_start(heap, block) + offset);
    header[-1] = size / WORD;
    tn_space_record(heap, (uintptr_t)header, (uintptr_t)(header + LARGE_OBJECT_BITS));
    heap->since_marking += count * BLOCK_SIZE;
    heap->since_pause += count * BLOCK_SIZE;
    heap->statistics.allocated_bytes += size;
    return header;
}

static void *try_allocate(Heap *heap, const tn_type *type, size_t size) {
    size_t words = tn_gc_words_(size);
    bool large = size + type->align - WORD > TN_GC_LARGEST_ORDINARY_;
    if (type->align <= WORD)
        large = size > TN_GC_LARGEST_ORDINARY_;
    uint64_t *header = large                ? allocate_large(heap, words * WORD, type->align)
                       : type->align > WORD ? allocate_aligned(heap, words * WORD, type->align)
                                            : allocate_ordinary(heap, words * WORD);
    if (!header)
        return NULL;
    *header = tn_type_key_(type) + (large ? 0 : words << TN_GC_WORDS_SHIFT_);
    /* Under stress, the next allocation must come here too. */
    if (heap->options.stress) {
        Region *region = &heap->front.lanes[tn_gc_lane_(words)];
        region->limit = region->cursor;
    }
    return header + 1;
}

/* Objects with drops die over two collections, and their drops may let go of more. */
static void *allocate_after_collecting(Heap *heap, const tn_type *type, size_t size) {
    for (Effort effort = EFFORT_FULL;; effort = EFFORT_COMPACT) {
        size_t finalized = heap->statistics.finalized;
        tn_schedule_collect(heap, effort);
        tn_space_flush(heap);
        void *object = try_allocate(heap, type, size);
        if (object || (effort == EFFORT_COMPACT && finalized == heap->statistics.finalized))
            return object;
    }
}

void *tn_gc_allocate_slowly_(tn_gc_heap *heap, const tn_type *type, size_t size,
                             bool must_succeed) {
    Heap *self = heap_of(heap);
    if (type->align > BLOCK_SIZE / 2)
        tn_panic("%s is aligned to more than a collected heap allows: 16 KiB", type->name);
    if (self->young_blocks.length)
        self->slow_stores = 0;
    void *object = NULL;
    if (size < self->limit) {
        tn_space_flush_lane(self, tn_gc_lane_(tn_gc_words_(size)));
        if (UNLIKELY(self->since_pause >= self->pause_after || self->options.stress)) {
            tn_schedule_collect(self, self->options.stress ? EFFORT_FULL : EFFORT_ROUTINE);
            tn_space_flush(self);
        }
        object = try_allocate(self, type, size);
        if (UNLIKELY(!object))
            object = allocate_after_collecting(self, type, size);
    }
    if (!object && must_succeed)
        tn_panic("out of memory: no room for %zu bytes of %s in a collected heap of %zu", size,
                 type->name, self->limit);
    return object;
}
