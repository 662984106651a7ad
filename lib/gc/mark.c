/* Marking keeps what was reachable when it began.
 *
 * The roots are read once, at the start. The barrier shades each pointer that is overwritten, and
 * what enters the old space meanwhile is marked as it enters. So there is no final pass over the
 * stack, and the work is bounded by what was live at the start.
 */
#include "mark.h"

#include "blocks.h"
#include "handles.h"
#include "stack.h"

enum {
    TAIL_STEP = 512, /* elements of a long array marked at a time */
    IN_FLIGHT = 16,  /* objects being fetched while earlier ones are scanned */
};

typedef struct {
    uintptr_t base;
    uint64_t *marks;
    Objects gray;
} Marker;

static inline size_t header_index(uintptr_t base, const void *object) {
    return ((uintptr_t)header_of(object) - base) / WORD;
}

static bool is_marked(const Heap *heap, const void *object) {
    return bits_test(heap->marks, header_index(heap->front.base, object));
}

void tn_mark_shade(Heap *heap, void *object) {
    if (!object || is_young(heap, object))
        return;
    size_t index = header_index(heap->front.base, object);
    if (bits_test(heap->marks, index))
        return;
    bits_set(heap->marks, index);
    tn_vec_push(&heap->gray, object);
}

void tn_mark_begin(Heap *heap) {
    heap->front.marking = true;
    Objects held = tn_stack_objects(heap, false);
    heap->statistics.pinned = held.length;
    tn_each(object, held)
        tn_mark_shade(heap, *object);
    LIST_FREE(&held);
    EACH_HANDLE(handle, &heap->old_handles[TN_GC_ROOT_])
        tn_mark_shade(heap, handle->object);
    EACH_HANDLE(handle, &heap->old_handles[TN_GC_PIN_])
        tn_mark_shade(heap, handle->object);
}

void tn_mark_keep_dying(Heap *heap) {
    tn_each(object, heap->dying)
        tn_mark_shade(heap, *object);
}

/* Only the header's bit is set here, which does not touch the object; the rest when it is scanned.
 */
TN_ALWAYS_INLINE_ void shade_slot(void *context, Slot *slot) {
    Marker *marker = context;
    void *object = *slot;
    if (!object)
        return;
    size_t index = header_index(marker->base, object);
    if (bits_test(marker->marks, index))
        return;
    bits_set(marker->marks, index);
    tn_vec_push(&marker->gray, object);
}

/* Gives the bytes scanned. */
TN_ALWAYS_INLINE_ size_t scan_tail(Heap *heap, Marker *marker, Remainder part) {
    const Plan *plan = object_plan(part.object);
    size_t length = tail_length(plan, part.object);
    size_t end = smaller(length, part.next_element + TAIL_STEP);
    if (end < length)
        tn_vec_push(&heap->remainders, (Remainder){part.object, end});
    slots_visit_tail(plan, part.object, part.next_element, end, shade_slot, marker);
    return (end - part.next_element) * WORD;
}

TN_ALWAYS_INLINE_ size_t scan(Heap *heap, Marker *marker, void *object) {
    uint64_t header = *header_of(object);
    size_t words = header_words(header);
    if (LIKELY(words))
        bits_set_range(marker->marks, header_index(marker->base, object), words);
    if (LIKELY(!(header & TN_KEY_IRREGULAR_))) {
        slots_visit_masked(header, object, shade_slot, marker);
        return words * WORD;
    }
    const Plan *plan = object_plan(object);
    slots_visit_fixed(plan, object, shade_slot, marker);
    return plan->collected.length * WORD + WORD + scan_tail(heap, marker, (Remainder){object, 0});
}

/* True when nothing is left to scan. */
static bool drain(Heap *heap, size_t budget) {
    Marker marker = {heap->front.base, heap->marks, heap->gray};
    void *in_flight[IN_FLIGHT];
    size_t entered = 0, left = 0, done = 0;
    for (;;) {
        while (entered - left < IN_FLIGHT && marker.gray.length && done < budget) {
            void *object = marker.gray.data[--marker.gray.length];
            __builtin_prefetch(header_of(object));
            in_flight[entered++ % IN_FLIGHT] = object;
        }
        if (entered != left)
            done += scan(heap, &marker, in_flight[left++ % IN_FLIGHT]);
        else if (heap->remainders.length && done < budget)
            done += scan_tail(heap, &marker, tn_vec_pop(&heap->remainders));
        else
            break;
    }
    heap->gray = marker.gray;
    return !heap->gray.length && !heap->remainders.length;
}

static void clear_weak_handles(Heap *heap) {
    EACH_HANDLE(handle, &heap->old_handles[TN_GC_WEAK_]) {
        if (handle->object && !is_marked(heap, handle->object))
            handle->object = NULL;
    }
}

/* A dead object with a drop survives once more, with all it points to, for the drop to use. */
static void rescue_dying(Heap *heap) {
    size_t kept = 0;
    tn_each(object, heap->finalizable) {
        if (is_marked(heap, *object))
            heap->finalizable.data[kept++] = *object;
        else
            tn_vec_push(&heap->dying, *object);
    }
    heap->old_finalizable = heap->finalizable.length = kept;
    tn_mark_keep_dying(heap);
    drain(heap, SIZE_MAX);
}

bool tn_mark_step(Heap *heap, size_t budget) {
    if (!drain(heap, budget))
        return false;
    clear_weak_handles(heap);
    rescue_dying(heap);
    heap->front.marking = false;
    tn_blocks_sweep(heap);
    heap->statistics.markings++;
    return true;
}
