/* Marking keeps what was reachable when it began.
 *
 * The roots are read once, at the start. The barrier shades each pointer that is overwritten, and
 * what enters the old space meanwhile is marked as it enters. So there is no final pass over the
 * stack, and the work is bounded by what was live at the start.
 *
 * An object whose header's bit is set will be scanned; one whose next bit is set has been.
 */
#include "mark.h"

#include "handles.h"
#include "space.h"
#include "stack.h"

enum {
    TAIL_STEP = 512,   /* elements of a long array marked at a time */
    DEAREST_BODY = 16, /* words: a longer object takes no longer, apart from its tail's slots */
    IN_FLIGHT = 32,    /* objects being fetched while earlier ones are scanned */
};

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

/* Without a branch, since nulls are hard to predict. There must be room. */
TN_ALWAYS_INLINE_ void push_reserved(void *context, Slot *slot) {
    Objects *gray = context;
    void *object = *slot;
    gray->data[gray->length] = object;
    gray->length += object != NULL;
}

static void shade_slot(void *heap, Slot *slot) {
    tn_mark_shade(heap, *slot);
}

/* These two give the bytes scanned. */
static size_t scan_tail(Heap *heap, Remainder part) {
    const Plan *plan = object_plan(part.object);
    size_t length = tail_length(plan, part.object);
    size_t end = smaller(length, part.next_element + TAIL_STEP);
    if (end < length)
        tn_vec_push(&heap->remainders, (Remainder){part.object, end});
    slots_visit_tail(plan, part.object, part.next_element, end, shade_slot, heap);
    return (end - part.next_element) * WORD;
}

__attribute__((noinline)) static size_t scan_irregular(Heap *heap, void *object) {
    const Plan *plan = object_plan(object);
    slots_visit_fixed(plan, object, shade_slot, heap);
    return plan->collected.length * WORD + scan_tail(heap, (Remainder){object, 0});
}

/* Scans from the gray list until it is empty or the budget is spent, and gives the bytes scanned.
 */
static size_t scan_gray(Heap *heap, size_t budget) {
    uintptr_t base = heap->front.base;
    uint64_t *marks = heap->marks;
    Objects gray = heap->gray;
    void *in_flight[IN_FLIGHT];
    size_t entered = 0, left = 0, done = 0;
    for (;;) {
        if (gray.length && done < budget) {
            void *next = gray.data[--gray.length];
            /* Even a small object often lies across two cache lines. */
            __builtin_prefetch(header_of(next));
            __builtin_prefetch((Slot *)next + 2);
            __builtin_prefetch(&marks[header_index(base, next) / 64]);
            in_flight[entered++ % IN_FLIGHT] = next;
            if (entered - left < IN_FLIGHT)
                continue;
        } else if (entered == left) {
            break;
        }
        void *object = in_flight[left++ % IN_FLIGHT];
        size_t index = header_index(base, object);
        if (bits_test(marks, index + 1)) {
            done += WORD;
            continue;
        }
        uint64_t header = *header_of(object);
        size_t words = header_words(header) ? header_words(header) : LARGE_OBJECT_BITS;
        bits_set_range(marks, index, words);
        done += smaller(words, DEAREST_BODY) * WORD;
        if (LIKELY(!(header & TN_KEY_IRREGULAR_))) {
            tn_vec_reserve(&gray, MASKED_SLOTS + 1);
            slots_visit_masked(header, object, push_reserved, &gray);
        } else {
            heap->gray = gray;
            done += scan_irregular(heap, object);
            gray = heap->gray;
        }
    }
    heap->gray = gray;
    return done;
}

/* True when nothing is left to scan. */
static bool drain(Heap *heap, size_t budget) {
    for (size_t done = 0; heap->gray.length || heap->remainders.length;) {
        if (done >= budget)
            return false;
        done += heap->gray.length ? scan_gray(heap, budget - done)
                                  : scan_tail(heap, tn_vec_pop(&heap->remainders));
    }
    return true;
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
    tn_space_sweep(heap);
    heap->statistics.markings++;
    return true;
}
