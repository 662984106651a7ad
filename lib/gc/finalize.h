/* Running the drops of dead objects. */
#ifndef TENURE_GC_FINALIZE_H
#define TENURE_GC_FINALIZE_H

#include "heap.h"

/* Not during a pause: a drop may allocate, and so collect. Within a drop this does nothing. */
__attribute__((visibility("hidden"))) void tn_finalize_dying(Heap *heap);

#endif
