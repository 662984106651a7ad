/* When to collect, and how much. */
#ifndef TENURE_GC_SCHEDULE_H
#define TENURE_GC_SCHEDULE_H

#include "heap.h"

#pragma GCC visibility push(hidden)

typedef enum {
    EFFORT_ROUTINE, /* a scavenge, and a step of marking if one is due */
    EFFORT_FULL,    /* everything dead is found */
    EFFORT_COMPACT, /* and everything that can be is packed */
} Effort;

void tn_schedule_open(Heap *heap);

/* Pauses the program, then runs the drops of what died. */
void tn_schedule_collect(Heap *heap, Effort effort);

#pragma GCC visibility pop

#endif
