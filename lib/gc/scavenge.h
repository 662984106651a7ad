/* Emptying the young blocks. */
#ifndef TENURE_GC_SCAVENGE_H
#define TENURE_GC_SCAVENGE_H

#include "heap.h"

/* Afterwards every object is old. Gives the bytes that survived. */
__attribute__((visibility("hidden"))) size_t tn_scavenge(Heap *heap);

/* The same without looking at any: all the young objects become old where they are. */
__attribute__((visibility("hidden"))) void tn_scavenge_in_place(Heap *heap);

#endif
