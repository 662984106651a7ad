/* The write barrier, off the fast path, and its counterpart for objects that are born old. */
#include "barrier.h"

#include "mark.h"
#include "object.h"
#include "schedule.h"
#include "stack.h"

/* Settling keeps the dead young objects until the next marking, so each must have been paid for. */
enum { STORES_TO_SETTLE = 16384, YOUNG_BYTES_PER_STORE = 32 };

void tn_gc_store_slowly_(tn_gc_heap *heap, Slot *slot, void *value) {
    Heap *self = heap_of(heap);
    if (value && !heap_contains(self, value))
        tn_panic("tn_gc_set: %p is not an object of this collected heap", value);
    if (!heap_contains(self, slot)) {
        if (!tn_stack_holds(self, slot))
            tn_panic("tn_gc_set: this heap's collector would not see a pointer stored at %p: "
                     "hold it through tn_gc_root",
                     (void *)slot);
        *slot = value;
        return;
    }
    if (heap->marking && *slot)
        tn_mark_shade(self, *slot);
    *slot = value;
    remember_if_young(self, slot);
    if (++self->slow_stores >
        STORES_TO_SETTLE + self->young_blocks.length * (BLOCK_SIZE / YOUNG_BYTES_PER_STORE)) {
        self->slow_stores = 0;
        tn_schedule_settle(self);
    }
}

void tn_gc_adopt_(tn_gc_heap *heap, void *object) {
    Heap *self = heap_of(heap);
    const Plan *plan = object_plan(object);
    if (plan->type->traits & TN_DROPS)
        tn_vec_push(&self->finalizable, object);
    if (self->young_blocks.length && !is_young(self, object))
        slots_visit_fixed(plan, object, remember_if_young, self);
}
