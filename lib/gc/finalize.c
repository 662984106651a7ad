/* Each object's drop runs once. It then stays an ordinary object, with its owners emptied, for as
 * long as anything points to it. */
#include "finalize.h"

#include "object.h"

void tn_finalize_dying(Heap *heap) {
    if (heap->finalizing)
        return;
    heap->finalizing = true;
    while (heap->dying.length) {
        /* Volatile, so that the stack holds it, and it stays put, until its last field is dropped.
         */
        void *volatile object = tn_vec_pop(&heap->dying);
        tn_type_drop(object_plan(object)->type, object);
        object = NULL;
        heap->statistics.finalized++;
    }
    heap->finalizing = false;
}
