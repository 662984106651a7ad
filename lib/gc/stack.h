/* The objects that the stack and the registers may point into. */
#ifndef TENURE_GC_STACK_H
#define TENURE_GC_STACK_H

#include "heap.h"

#pragma GCC visibility push(hidden)

/* Notes where the calling thread's stack is. */
bool tn_stack_locate(Heap *heap);

/* Starts a pause: the program's frames, and its saved registers, are above this one. */
void tn_stack_end_at(Heap *heap, const void *frame);

/* Whether the address is in a local variable of the heap's thread. */
bool tn_stack_holds(const Heap *heap, void *address);

/* Those objects, each once; only the young ones, if asked. The bitmaps must be complete. */
Objects tn_stack_objects(const Heap *heap, bool young_only);

#pragma GCC visibility pop

#endif
