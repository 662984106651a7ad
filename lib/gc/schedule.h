/* When to collect, and how much. */
#ifndef TENURE_GC_SCHEDULE_H
#define TENURE_GC_SCHEDULE_H

#include "heap.h"

#pragma GCC visibility push(hidden)

typedef enum {
    EFFORT_IN_PLACE, /* nothing moves: only for tn_schedule_settle */
    EFFORT_ROUTINE,  /* a scavenge, and a step of marking if one is due */
    EFFORT_FULL,     /* everything dead is found */
    EFFORT_COMPACT,  /* and everything that can be is packed */
} Effort;

void tn_schedule_open(Heap *heap);

/* Pauses the program, then runs the drops of what died. */
void tn_schedule_collect(Heap *heap, Effort effort);

/* Works towards a heap in which no store needs the barrier: every object is old, and no marking is
 * under way. No object moves and no drop runs, so any store may call it. */
void tn_schedule_settle(Heap *heap);

#pragma GCC visibility pop

#endif
