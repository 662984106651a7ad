/* Handles: each is in one ring of its heap, by strength and by whether its object may be young. */
#ifndef TENURE_GC_HANDLES_H
#define TENURE_GC_HANDLES_H

#include "heap.h"

#pragma GCC visibility push(hidden)

#define EACH_HANDLE(handle, ring)                                                                  \
    for (Handle *handle = (ring)->next; handle != (ring); handle = handle->next)

void tn_handles_open(Heap *heap);

/* Every handle gives NULL from now on, and can still be dropped. */
void tn_handles_close(Heap *heap);

/* Moves all handles of all strengths from one set of rings to the other. */
void tn_handles_move(Handle from[], Handle to[]);

#pragma GCC visibility pop

#endif
