/* Handles. */
#include "handles.h"

#include "mark.h"

static void make_lonely(Handle *handle) {
    handle->previous = handle->next = handle;
}

/* Puts the chain from `first` to `last` at the end of a ring. */
static void splice(Handle *ring, Handle *first, Handle *last) {
    first->previous = ring->previous;
    first->previous->next = first;
    last->next = ring;
    ring->previous = last;
}

void tn_handles_open(Heap *heap) {
    for (int strength = 0; strength < TN_GC_STRENGTHS_; strength++) {
        make_lonely(&heap->fresh_handles[strength]);
        make_lonely(&heap->old_handles[strength]);
    }
}

void tn_handles_move(Handle from[], Handle to[]) {
    for (int strength = 0; strength < TN_GC_STRENGTHS_; strength++) {
        Handle *ring = &from[strength];
        if (ring->next != ring)
            splice(&to[strength], ring->next, ring->previous);
        make_lonely(ring);
    }
}

void tn_handles_close(Heap *heap) {
    tn_handles_move(heap->fresh_handles, heap->old_handles);
    for (Handle *ring = heap->old_handles; ring < heap->old_handles + TN_GC_STRENGTHS_; ring++)
        for (Handle *handle = ring->next, *next; handle != ring; handle = next) {
            next = handle->next;
            handle->object = NULL;
            make_lonely(handle);
        }
    tn_handles_open(heap);
}

void *tn_gc_handle_new_(tn_gc_heap *heap, void *object, int strength) {
    Heap *self = heap_of(heap);
    if (object && !heap_contains(self, object))
        tn_panic("%p is not an object of this collected heap", object);
    Handle *handle = tn_alloc(sizeof *handle, _Alignof(Handle));
    *handle = (Handle){.object = object, .heap = self, .strength = strength};
    splice(&self->fresh_handles[strength], handle, handle);
    return handle;
}

/* A marking keeps what was reachable when it began, which a weak handle's object may not have been.
 */
void *tn_gc_handle_get_(const void *opaque) {
    const Handle *handle = opaque;
    if (!handle || !handle->object)
        return NULL;
    if (handle->strength == TN_GC_WEAK_ && handle->heap->front.marking)
        tn_mark_shade(handle->heap, handle->object);
    return handle->object;
}

void tn_gc_handle_drop_(void *opaque) {
    Handle *handle = opaque;
    if (!handle)
        return;
    handle->previous->next = handle->next;
    handle->next->previous = handle->previous;
    tn_free_sized(handle, sizeof *handle, _Alignof(Handle));
}
