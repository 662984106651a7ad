/* The scavenger: copies what is reachable in the young blocks to the old space.
 *
 * An object that may not move, or for which there is no room, is pinned instead, and its block
 * becomes an old one around it. So a scavenge cannot fail, and needs no reserve.
 */
#include "scavenge.h"

#include <string.h>

#include "handles.h"
#include "space.h"
#include "stack.h"

/* The loop that does most of the work has a copy in a local, which can live in registers. */
typedef struct {
    tn_gc_heap front;
    Heap *heap;
    Objects unscanned;
    Objects *pinned;
    size_t scanned;
} Scavenge;

TN_ALWAYS_INLINE_ void pin(Scavenge *scavenge, void *object) {
    if (*header_of(object) & HEADER_PINNED)
        return;
    *header_of(object) |= HEADER_PINNED;
    tn_vec_push(scavenge->pinned, object);
    tn_vec_push(&scavenge->unscanned, object);
}

TN_ALWAYS_INLINE_ uint64_t *make_room(Scavenge *scavenge, size_t size) {
    Region *room = &scavenge->heap->old[survivor_lane(size)].free;
    uintptr_t start = room->cursor;
    if (UNLIKELY(start + size > room->limit))
        return (uint64_t *)tn_space_allocate_old(scavenge->heap, size);
    room->cursor = start + size;
    __builtin_prefetch((void *)(start + TN_GC_PREFETCH_), 1);
    return tn_allocated_((void *)start, true);
}

/* Most objects are a few words, for which a call costs more than the copy. */
TN_ALWAYS_INLINE_ void copy_words(uint64_t *to, const uint64_t *from, size_t count) {
    size_t i = 0;
    for (; i + 2 < count; i += 2) {
        __asm__("" : "+r"(i));
        memcpy(to + i, from + i, 2 * WORD);
    }
    memcpy(to + count - 2, from + count - 2, 2 * WORD);
}

TN_ALWAYS_INLINE_ void evacuate(void *context, Slot *slot) {
    Scavenge *scavenge = context;
    void *object = *slot;
    if (!tn_gc_is_young_(&scavenge->front, object))
        return;
    uint64_t header = *header_of(object);
    if (is_forwarded(header)) {
        *slot = (void *)header;
        return;
    }
    size_t words = header_words(header);
    uint64_t *copy = NULL;
    if (LIKELY(!(header & (HEADER_PINNED | HEADER_FIXED))))
        copy = make_room(scavenge, words * WORD);
    if (UNLIKELY(!copy)) {
        pin(scavenge, object);
        return;
    }
    copy_words(copy, header_of(object), words);
    *header_of(object) = (uintptr_t)(*slot = copy + 1);
    if (has_slots(header))
        tn_vec_push(&scavenge->unscanned, copy + 1);
}

static void evacuate_root(Scavenge *scavenge, void **root) {
    evacuate(scavenge, root);
}

static void scan_all(Scavenge *shared) {
    if (!shared->unscanned.length)
        return;
    Scavenge scavenge = *shared;
    for (; scavenge.unscanned.length; scavenge.scanned++)
        slots_visit(scavenge.unscanned.data[--scavenge.unscanned.length], evacuate, &scavenge);
    *shared = scavenge;
}

/* Pins come first, before anything has moved. */
static void trace_roots(Scavenge *scavenge) {
    Heap *heap = scavenge->heap;
    Objects held = tn_stack_objects(heap, true);
    tn_each(object, held)
        pin(scavenge, *object);
    LIST_FREE(&held);
    EACH_HANDLE(handle, &heap->fresh_handles[TN_GC_PIN_]) {
        if (is_young(heap, handle->object))
            pin(scavenge, handle->object);
    }
    EACH_HANDLE(handle, &heap->fresh_handles[TN_GC_ROOT_])
        evacuate_root(scavenge, &handle->object);
    tn_each(object, heap->dying)
        evacuate_root(scavenge, object);
    scan_all(scavenge);
    tn_each(slot, heap->remembered) {
        if (slot + 8 < heap->remembered.data + heap->remembered.length)
            __builtin_prefetch(slot[8]);
        INVARIANT(!is_young(heap, *slot));
        INVARIANT(bits_test(heap->remembered_bits, word_index(heap, *slot)));
        bits_clear(heap->remembered_bits, word_index(heap, *slot));
        evacuate_root(scavenge, *slot);
        scan_all(scavenge);
    }
    heap->remembered.length = 0;
}

/* Where an object is now, or NULL if it has not been reached. */
static void *survivor(const Heap *heap, void *object) {
    if (!is_young(heap, object))
        return object;
    uint64_t header = *header_of(object);
    return is_forwarded(header) ? (void *)header : header & HEADER_PINNED ? object : NULL;
}

/* A dead object with a drop survives once more, with all it points to, for the drop to use. */
static void rescue_dying(Scavenge *scavenge) {
    Heap *heap = scavenge->heap;
    size_t kept = heap->old_finalizable, first_dying = heap->dying.length;
    for (size_t i = kept; i < heap->finalizable.length; i++) {
        void *object = heap->finalizable.data[i], *moved = survivor(heap, object);
        if (moved)
            heap->finalizable.data[kept++] = moved;
        else
            tn_vec_push(&heap->dying, object);
    }
    heap->old_finalizable = heap->finalizable.length = kept;
    for (size_t i = first_dying; i < heap->dying.length; i++)
        evacuate_root(scavenge, &heap->dying.data[i]);
    scan_all(scavenge);
}

static void retire_young_blocks(Heap *heap, const Objects *pinned) {
    tn_each(block, heap->young_blocks) {
        memset(heap->live + *block * (size_t)BLOCK_WORDS / 64, 0, BLOCK_WORDS / 8);
        heap->front.young[*block] = false;
        heap->blocks[*block].bytes = 0;
    }
    tn_each(object, *pinned) {
        uint64_t *header = header_of(*object);
        *header &= ~(uint64_t)HEADER_PINNED;
        tn_space_record(heap, (uintptr_t)header, (uintptr_t)(header + header_words(*header)));
        heap->blocks[block_index(heap, header)].bytes += (uint32_t)header_words(*header) * WORD;
    }
    tn_each(block, heap->young_blocks) {
        if (heap->blocks[*block].bytes)
            tn_vec_push(&heap->recyclable, *block);
        else
            tn_space_release(heap, *block);
    }
    heap->young_blocks.length = 0;
}

/* Gives the bytes that entered the old space since it had grown by `before`. */
static size_t finish_promotion(Heap *heap, size_t before) {
    INVARIANT(!heap->young_blocks.length && !heap->remembered.length);
    heap->old_finalizable = heap->finalizable.length;
    tn_handles_move(heap->fresh_handles, heap->old_handles);
    heap->statistics.promoted_bytes += heap->since_marking - before;
    return heap->since_marking - before;
}

void tn_scavenge_in_place(Heap *heap) {
    tn_space_close_lanes(heap);
    size_t before = heap->since_marking;
    tn_each(block, heap->young_blocks)
        tn_space_promote(heap, *block);
    tn_each(slot, heap->remembered)
        bits_clear(heap->remembered_bits, word_index(heap, *slot));
    heap->young_blocks.length = heap->remembered.length = 0;
    finish_promotion(heap, before);
}

size_t tn_scavenge(Heap *heap) {
    tn_space_flush(heap);
    size_t before = heap->since_marking;
    if (heap->young_blocks.length) {
        tn_space_close_lanes(heap);
        Objects pinned = {0};
        Scavenge scavenge = {.front = heap->front, .heap = heap, .pinned = &pinned};
        trace_roots(&scavenge);
        EACH_HANDLE(handle, &heap->fresh_handles[TN_GC_WEAK_]) {
            handle->object = survivor(heap, handle->object);
        }
        rescue_dying(&scavenge);
        retire_young_blocks(heap, &pinned);
        tn_space_flush(heap);
        LIST_FREE(&scavenge.unscanned);
        LIST_FREE(&pinned);
        heap->last_scanned = scavenge.scanned;
        heap->statistics.scavenges++;
    }
    return finish_promotion(heap, before);
}
