/* Compaction is a scavenge: the sparse blocks are declared young again, and one walk over the other
 * blocks finds the slots that the barrier would have remembered. */
#include "compact.h"

#include "barrier.h"
#include "handles.h"
#include "scavenge.h"
#include "space.h"

static bool is_sparse(const Heap *heap, size_t block, size_t sparse) {
    return heap->blocks[block].use == BLOCK_SMALL && heap->blocks[block].bytes < sparse;
}

size_t tn_compact_gain(const Heap *heap, size_t sparse) {
    size_t gain = 0;
    for (size_t block = 0; block < heap->blocks_touched; block++)
        if (is_sparse(heap, block, sparse))
            gain += BLOCK_SIZE - heap->blocks[block].bytes;
    return gain;
}

static void remember_slots(void *heap, void *object) {
    slots_visit(object, remember_if_young, heap);
}

/* With no free block left to copy into, some sparse blocks must stay, to lend their holes. */
static void choose_blocks(Heap *heap, size_t sparse) {
    size_t room = heap->limit - heap->blocks_used * BLOCK_SIZE, to_copy = 0;
    size_t kept = 0;
    for (size_t high = 0, low = heap->recyclable.length; high < low; high++) {
        uint32_t block = heap->recyclable.data[high];
        if (!is_sparse(heap, block, sparse))
            continue;
        to_copy += heap->blocks[block].bytes;
        while (room < to_copy + to_copy / 4 && --low > high)
            room += BLOCK_SIZE - heap->blocks[heap->recyclable.data[low]].bytes;
        heap->front.young[block] = true;
        tn_vec_push(&heap->young_blocks, block);
    }
    tn_each(block, heap->recyclable) {
        if (!heap->front.young[*block])
            heap->recyclable.data[kept++] = *block;
    }
    heap->recyclable.length = kept;
}

void tn_compact(Heap *heap, size_t sparse) {
    choose_blocks(heap, sparse);
    if (!heap->young_blocks.length)
        return;
    for (size_t block = 0; block < heap->blocks_touched; block++)
        if (!heap->front.young[block])
            tn_space_each_object(heap, block, remember_slots, heap);
    tn_handles_move(heap->old_handles, heap->fresh_handles);
    heap->old_finalizable = 0;
    heap->statistics.promoted_bytes -= tn_scavenge(heap);
    heap->statistics.scavenges--;
    heap->statistics.compactions++;
}
