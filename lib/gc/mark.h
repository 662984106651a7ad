/* Marking the old space, a step at a time. All but tn_mark_shade need the young space empty. */
#ifndef TENURE_GC_MARK_H
#define TENURE_GC_MARK_H

#include "heap.h"

#pragma GCC visibility push(hidden)

void tn_mark_begin(Heap *heap);

/* Must be called before drops run during a marking, since they may revive what they can reach. */
void tn_mark_keep_dying(Heap *heap);

/* Makes sure that this marking keeps the object. */
void tn_mark_shade(Heap *heap, void *object);

/* Marks about that many bytes. If that finishes the marking: sweeps, and is true. */
bool tn_mark_step(Heap *heap, size_t budget);

#pragma GCC visibility pop

#endif
