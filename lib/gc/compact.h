/* Emptying sparse old blocks. Both must directly follow a sweep. */
#ifndef TENURE_GC_COMPACT_H
#define TENURE_GC_COMPACT_H

#include "heap.h"

#pragma GCC visibility push(hidden)

/* How many bytes of blocks hold fewer than `sparse` live bytes each, less those live bytes. */
size_t tn_compact_gain(const Heap *heap, size_t sparse);

void tn_compact(Heap *heap, size_t sparse);

#pragma GCC visibility pop

#endif
