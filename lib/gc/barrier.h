/* The remembered set. */
#ifndef TENURE_GC_BARRIER_H
#define TENURE_GC_BARRIER_H

#include "bits.h"
#include "heap.h"

/* A SlotVisitor for the slots of an old object. */
static inline void remember_if_young(void *context, Slot *slot) {
    Heap *heap = context;
    if (is_young(heap, *slot) && !bits_test(heap->remembered_bits, word_index(heap, slot))) {
        bits_set(heap->remembered_bits, word_index(heap, slot));
        tn_vec_push(&heap->remembered, slot);
    }
}

#endif
