/* The range of a heap. Blocks are taken lowest first, so a heap stays dense and its top can be
 * given back. All bitmaps are clear over a free block. */
#include "space.h"

#include <string.h>
#include <sys/mman.h>

#include "../own/sanitizer.h"

enum {
    BITMAP_BYTES = BLOCK_WORDS / 8, /* for each block */
    SMALLEST_HOLE = 32,             /* a smaller one costs more to find than it saves */
    RECYCLE_BELOW = BLOCK_SIZE - BLOCK_SIZE / 16,
};

/* A small heap should not pay for a huge page. */
#define HUGE_PAGES_FROM (4 * MIB)

static void *carve(char **next, size_t size) {
    void *part = *next;
    *next += round_up(size, 64);
    return part;
}

/* The range is twice the limit, so that a large object finds adjacent blocks. The first block is
 * never used, because the range's own address is often on the stack. */
bool tn_space_reserve(Heap *heap, size_t limit) {
    heap->limit = limit / BLOCK_SIZE * BLOCK_SIZE;
    size_t count = 2 * (limit / BLOCK_SIZE) + 1, size = count * BLOCK_SIZE;
    size_t tables = count * (3 * BITMAP_BYTES + sizeof(Block) + 2) + 4 * KIB;
    heap->mapping_size = HUGE_PAGE_SIZE + size + tables;
    heap->mapping = mmap(NULL, heap->mapping_size, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (heap->mapping == MAP_FAILED)
        return false;
    char *next = (char *)round_up((uintptr_t)heap->mapping, HUGE_PAGE_SIZE);
    heap->front.base = (uintptr_t)carve(&next, size);
    heap->front.size = size;
    heap->live = carve(&next, count * BITMAP_BYTES);
    heap->marks = carve(&next, count * BITMAP_BYTES);
    heap->remembered_bits = carve(&next, count * BITMAP_BYTES);
    /* At exit, memcheck would search all of this for pointers, which takes minutes. */
    VALGRIND_MAKE_MEM_NOACCESS(heap->front.base, (uintptr_t)next - heap->front.base);
    heap->blocks = carve(&next, count * sizeof(Block));
    heap->front.young = carve(&next, count);
    heap->taken = carve(&next, count / 8 + 8);
    heap->block_count = count;
    bits_set(heap->taken, 0);
    if (size > HUGE_PAGES_FROM)
        tn_system_prefer_huge_pages((char *)heap->front.base + HUGE_PAGES_FROM,
                                    size - HUGE_PAGES_FROM);
    return true;
}

static void show_to_memcheck(const Heap *heap, size_t first, size_t count) {
    VALGRIND_MAKE_MEM_DEFINED(block_start(heap, first), count * BLOCK_SIZE);
    const uint64_t *bitmaps[] = {heap->live, heap->marks, heap->remembered_bits};
    for (size_t i = 0; i < sizeof bitmaps / sizeof *bitmaps; i++)
        VALGRIND_MAKE_MEM_DEFINED(bitmaps[i] + first * BLOCK_WORDS / 64, count * BITMAP_BYTES);
}

/* LeakSanitizer must see the boxes that collected objects own, but not read the untouched rest. */
static void set_touched(Heap *heap, size_t count) {
    if (count > heap->blocks_touched)
        show_to_memcheck(heap, heap->blocks_touched, count - heap->blocks_touched);
    if (__lsan_register_root_region && heap->blocks_touched)
        __lsan_unregister_root_region((void *)heap->front.base, heap->blocks_touched * BLOCK_SIZE);
    heap->blocks_touched = count;
    if (__lsan_register_root_region && count)
        __lsan_register_root_region((void *)heap->front.base, count * BLOCK_SIZE);
}

void tn_space_unreserve(Heap *heap) {
    set_touched(heap, 0);
    munmap(heap->mapping, heap->mapping_size);
}

static size_t find_free_run(Heap *heap, size_t count) {
    size_t first = bits_find(heap->taken, heap->first_free, heap->block_count, false);
    heap->first_free = first;
    while (count <= heap->block_count - first) {
        size_t blocker = bits_find(heap->taken, first, first + count, true);
        if (blocker == first + count)
            return first;
        first = bits_find(heap->taken, blocker, heap->block_count, false);
    }
    return NO_BLOCK;
}

static void count_used(Heap *heap, size_t blocks_used) {
    tn_gc_statistics *statistics = &heap->statistics;
    heap->blocks_used = blocks_used;
    statistics->heap_bytes = blocks_used * BLOCK_SIZE;
    statistics->peak_heap_bytes = larger(statistics->peak_heap_bytes, statistics->heap_bytes);
}

static bool has_clear_bitmaps(const Heap *heap, size_t first, size_t count) {
    size_t from = first * BLOCK_WORDS, end = from + count * BLOCK_WORDS;
    return bits_find(heap->live, from, end, true) == end &&
           bits_find(heap->marks, from, end, true) == end &&
           bits_find(heap->remembered_bits, from, end, true) == end;
}

size_t tn_space_take(Heap *heap, size_t count, BlockUse use) {
    if ((heap->blocks_used + count) * BLOCK_SIZE > heap->limit)
        return NO_BLOCK;
    size_t first = find_free_run(heap, count);
    if (first == NO_BLOCK)
        return NO_BLOCK;
    INVARIANT(heap->blocks[first].use == BLOCK_FREE && !heap->front.young[first]);
    bits_set_range(heap->taken, first, count);
    heap->blocks[first] =
        (Block){.use = use, .lane = ANY_LANE, .span = (uint32_t)count, .bytes = BLOCK_SIZE};
    for (size_t i = 1; i < count; i++)
        heap->blocks[first + i] = (Block){.use = BLOCK_LARGE_REST, .span = (uint32_t)i};
    count_used(heap, heap->blocks_used + count);
    if (first + count > heap->blocks_touched)
        set_touched(heap, first + count);
    INVARIANT(has_clear_bitmaps(heap, first, count));
    if (use == BLOCK_LARGE && (first + count - 1) * BLOCK_SIZE > heap->limit)
        tn_space_discard(heap, 0);
    return first;
}

void tn_space_release(Heap *heap, size_t block) {
    size_t count = heap->blocks[block].span;
    INVARIANT(bits_test(heap->taken, block) && heap->blocks[block].use != BLOCK_LARGE_REST);
    INVARIANT(count <= heap->blocks_used);
    for (size_t i = block; i < block + count; i++) {
        heap->blocks[i].use = BLOCK_FREE;
        bits_clear(heap->taken, i);
    }
    count_used(heap, heap->blocks_used - count);
    heap->first_free = smaller(heap->first_free, block);
}

void tn_space_discard(Heap *heap, size_t spare) {
    size_t keep = spare / BLOCK_SIZE, touched = heap->blocks_touched, top = touched;
    for (size_t first = 0, end = 0; end < touched;) {
        first = bits_find(heap->taken, end, touched, false);
        end = bits_find(heap->taken, first, touched, true);
        size_t kept = smaller(keep, end - first);
        keep -= kept;
        if (first + kept == end)
            continue;
        tn_system_discard((void *)block_start(heap, first + kept),
                          (end - first - kept) * BLOCK_SIZE);
        if (end == touched)
            top = first + kept;
    }
    set_touched(heap, top);
}

static Region whole_block(const Heap *heap, size_t block) {
    if (block == NO_BLOCK)
        return (Region){0};
    return (Region){block_start(heap, block), block_start(heap, block + 1)};
}

Region tn_space_take_young(Heap *heap) {
    size_t block = tn_space_take(heap, 1, BLOCK_SMALL);
    if (block != NO_BLOCK) {
        heap->front.young[block] = true;
        heap->front.settled_size = 0;
        tn_vec_push(&heap->young_blocks, (uint32_t)block);
    }
    return whole_block(heap, block);
}

/* A block with holes that is the lane's own or nobody's; failing that, if allowed, another's. */
static size_t next_recyclable(Heap *heap, size_t lane, bool may_steal) {
    if (heap->holes[lane].blocks.length)
        return tn_vec_pop(&heap->holes[lane].blocks);
    while (heap->recyclable.length) {
        uint32_t block = tn_vec_pop(&heap->recyclable);
        size_t owner = heap->blocks[block].lane;
        if (owner == lane || owner == ANY_LANE || may_steal)
            return block;
        tn_vec_push(&heap->holes[owner].blocks, block);
    }
    for (size_t other = 0; may_steal && other < LANES; other++)
        if (heap->holes[other].blocks.length)
            return tn_vec_pop(&heap->holes[other].blocks);
    return NO_BLOCK;
}

static Region next_hole(Heap *heap, size_t lane, size_t size, bool may_steal) {
    Region *unsearched = &heap->holes[lane].unsearched;
    for (;;) {
        if (unsearched->cursor == unsearched->limit) {
            size_t block = next_recyclable(heap, lane, may_steal);
            if (block == NO_BLOCK)
                return (Region){0};
            *unsearched = whole_block(heap, block);
        }
        size_t end = word_index(heap, (void *)unsearched->limit);
        size_t first =
            bits_find(heap->live, word_index(heap, (void *)unsearched->cursor), end, false);
        end = bits_find(heap->live, first, end, true);
        unsearched->cursor = (uintptr_t)word_at(heap, end);
        if ((end - first) * WORD >= larger(size, SMALLEST_HOLE))
            return (Region){(uintptr_t)word_at(heap, first), unsearched->cursor};
    }
}

Region tn_space_take_old(Heap *heap, size_t lane, size_t size) {
    Region hole = next_hole(heap, lane, size, lane == ANY_LANE);
    if (hole.cursor)
        return hole;
    size_t block = tn_space_take(heap, 1, BLOCK_SMALL);
    if (block == NO_BLOCK)
        return next_hole(heap, lane, size, true);
    heap->blocks[block].lane = (uint8_t)lane;
    return whole_block(heap, block);
}

/* What enters the old space during a marking is taken as marked. */
void tn_space_record(Heap *heap, uintptr_t start, uintptr_t end) {
    if (start == end)
        return;
    size_t first = word_index(heap, (void *)start), count = (end - start) / WORD;
    INVARIANT(bits_find(heap->live, first, first + count, true) == first + count);
    bits_set_range(heap->live, first, count);
    if (heap->front.young[first / BLOCK_WORDS])
        return;
    heap->since_marking += end - start;
    if (heap->front.marking)
        bits_set_range(heap->marks, first, count);
}

static void flush(Heap *heap, Filling *filling) {
    tn_space_record(heap, filling->start, filling->free.cursor);
    filling->start = filling->free.cursor;
}

void tn_space_flush_lane(Heap *heap, size_t lane) {
    uintptr_t start = heap->lane_starts[lane], cursor = heap->front.lanes[lane].cursor;
    tn_space_record(heap, start, cursor);
    heap->since_pause += cursor - start;
    heap->statistics.allocated_bytes += cursor - start;
    heap->lane_starts[lane] = cursor;
}

void tn_space_flush(Heap *heap) {
    for (size_t lane = 0; lane < LANES; lane++)
        tn_space_flush_lane(heap, lane);
    for (size_t lane = 0; lane <= LANES; lane++)
        flush(heap, &heap->old[lane]);
}

void tn_space_close_lanes(Heap *heap) {
    tn_space_flush(heap);
    memset(heap->lane_starts, 0, sizeof heap->lane_starts);
    memset(heap->front.lanes, 0, sizeof heap->front.lanes);
}

void tn_space_close_regions(Heap *heap) {
    tn_space_close_lanes(heap);
    for (size_t lane = 0; lane <= LANES; lane++) {
        heap->holes[lane].unsearched = (Region){0};
        heap->holes[lane].blocks.length = 0;
    }
    memset(heap->old, 0, sizeof heap->old);
}

uintptr_t tn_space_allocate_old(Heap *heap, size_t size) {
    size_t lane = survivor_lane(size);
    Filling *filling = &heap->old[lane];
    if (filling->free.cursor + size > filling->free.limit) {
        flush(heap, filling);
        Region room = {0};
        if (size > LARGEST_SMALL && !(room = next_hole(heap, lane, size, false)).cursor)
            room = whole_block(heap, tn_space_take(heap, 1, BLOCK_SMALL));
        if (!room.cursor)
            room = tn_space_take_old(heap, lane, size);
        *filling = (Filling){room.cursor, room};
        if (!room.cursor)
            return 0;
    }
    filling->free.cursor += size;
    return filling->free.cursor - size;
}

/* The usual x86-64 target has no popcnt, and most words are empty or full. */
static size_t count_bits(const uint64_t *bits) {
    size_t count = 0;
    for (size_t i = 0; i < BLOCK_WORDS / 64; i++) {
        uint64_t x = bits[i];
        x -= x >> 1 & UINT64_C(0x5555555555555555);
        x = (x & UINT64_C(0x3333333333333333)) + (x >> 2 & UINT64_C(0x3333333333333333));
        count +=
            ((x + (x >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f)) * UINT64_C(0x0101010101010101) >> 56;
    }
    return count;
}

void tn_space_promote(Heap *heap, size_t block) {
    size_t first = block * BLOCK_WORDS / 64;
    INVARIANT(heap->front.young[block]);
    heap->front.young[block] = false;
    heap->since_marking += count_bits(heap->live + first) * WORD;
    if (heap->front.marking)
        memcpy(heap->marks + first, heap->live + first, BITMAP_BYTES);
}

static void *large_object(const Heap *heap, size_t block) {
    return (void *)(block_start(heap, block) + heap->blocks[block].header + WORD);
}

void tn_space_sweep(Heap *heap) {
    tn_space_close_regions(heap);
    INVARIANT(!heap->young_blocks.length && !heap->gray.length && !heap->remainders.length);
    tn_swap(&heap->live, &heap->marks);
    heap->recyclable.length = 0;
    size_t live_bytes = 0;
    for (size_t index = heap->blocks_touched; index--;) {
        Block *block = &heap->blocks[index];
        if (block->use == BLOCK_SMALL) {
            memset((char *)heap->marks + index * BITMAP_BYTES, 0, BITMAP_BYTES);
            block->bytes = (uint32_t)(count_bits(heap->live + index * BLOCK_WORDS / 64) * WORD);
            live_bytes += block->bytes;
            if (block->bytes == 0)
                tn_space_release(heap, index);
            else if (block->bytes < RECYCLE_BELOW)
                tn_vec_push(&heap->recyclable, (uint32_t)index);
        } else if (block->use == BLOCK_LARGE) {
            size_t header = word_index(heap, header_of(large_object(heap, index)));
            heap->marks[header / 64] = heap->marks[(header + 1) / 64] = 0;
            if (bits_test(heap->live, header))
                live_bytes += (size_t)block->span * BLOCK_SIZE;
            else
                tn_space_release(heap, index);
        }
    }
    heap->statistics.live_bytes = live_bytes;
}

void *tn_space_find_object(const Heap *heap, uintptr_t address) {
    if (!heap_contains(heap, (void *)address))
        return NULL;
    size_t block = block_index(heap, (void *)address);
    if (heap->blocks[block].use == BLOCK_LARGE_REST)
        block -= heap->blocks[block].span;
    if (heap->blocks[block].use == BLOCK_LARGE) {
        void *object = large_object(heap, block);
        return address - (uintptr_t)header_of(object) < object_words(object) * WORD ? object : NULL;
    }
    size_t word = word_index(heap, (void *)address);
    if (heap->blocks[block].use == BLOCK_FREE || !bits_test(heap->live, word))
        return NULL;
    uint64_t *header = word_at(heap, bits_run_start(heap->live, word, block * BLOCK_WORDS));
    while ((uintptr_t)(header + header_words(*header)) <= address)
        header += header_words(*header);
    return header + 1;
}

void tn_space_each_object(const Heap *heap, size_t block, ObjectVisitor *visit, void *context) {
    if (heap->blocks[block].use == BLOCK_LARGE)
        visit(context, large_object(heap, block));
    if (heap->blocks[block].use != BLOCK_SMALL)
        return;
    size_t word = block * BLOCK_WORDS, end = word + BLOCK_WORDS;
    while ((word = bits_find(heap->live, word, end, true)) < end) {
        uint64_t *header = word_at(heap, word);
        word += header_words(*header);
        visit(context, header + 1);
    }
}
