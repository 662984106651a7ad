/* The write barrier, off the fast path, and its counterpart for objects that are born old. */
#include "barrier.h"

#include "mark.h"
#include "object.h"
#include "stack.h"

void tn_gc_store_slowly_(tn_gc_heap *front, Slot *slot, void *value) {
    Heap *heap = heap_of(front);
    if (value && !heap_contains(heap, value))
        tn_panic("tn_gc_set: %p is not an object of this collected heap", value);
    if (!heap_contains(heap, slot)) {
        if (!tn_stack_holds(heap, slot))
            tn_panic("tn_gc_set: this heap's collector would not see a pointer stored at %p: "
                     "hold it through tn_gc_root",
                     (void *)slot);
        *slot = value;
        return;
    }
    if (front->marking && *slot)
        tn_mark_shade(heap, *slot);
    *slot = value;
    remember_if_young(heap, slot);
}

void tn_gc_adopt_(tn_gc_heap *front, void *object) {
    Heap *heap = heap_of(front);
    const Plan *plan = object_plan(object);
    if (plan->type->traits & TN_DROPS)
        tn_vec_push(&heap->finalizable, object);
    if (heap->young_blocks.length && !is_young(heap, object))
        slots_visit_fixed(plan, object, remember_if_young, heap);
}
