/* Opening and closing a heap, and the calls that act on all of it. */
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "finalize.h"
#include "handles.h"
#include "mark.h"
#include "schedule.h"
#include "space.h"
#include "stack.h"

/* Block numbers are 32 bits. */
#define LARGEST_HEAP ((size_t)1 << 45)

static size_t default_size(void) {
    size_t size = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    struct rlimit addresses;
    if (getrlimit(RLIMIT_AS, &addresses) == 0)
        size = smaller(size, addresses.rlim_cur / 6);
    return size;
}

/* With no limit asked for, a smaller range is better than none. */
static bool reserve(Heap *heap) {
    if (heap->options.limit)
        return tn_space_reserve(heap,
                                larger(smaller(heap->options.limit, LARGEST_HEAP), BLOCK_SIZE));
    for (size_t size = default_size(); size >= MIB; size /= 2)
        if (tn_space_reserve(heap, size))
            return true;
    return false;
}

static tn_gc_options with_environment(tn_gc_options options) {
    const char *modes = secure_getenv("TENURE_GC");
    if (modes && strstr(modes, "stress"))
        options.stress = true;
    if (modes && strstr(modes, "log") && !options.log)
        options.log = stderr;
    return options;
}

tn_gc_heap *tn_gc_try_open(tn_gc_options options) {
    Heap *heap = tn_try_alloc_zeroed(sizeof *heap, _Alignof(Heap));
    if (!heap)
        return NULL;
    heap->options = with_environment(options);
    if (!tn_stack_locate(heap) || !reserve(heap)) {
        tn_free(heap);
        return NULL;
    }
    tn_handles_open(heap);
    tn_schedule_open(heap);
    return &heap->front;
}

tn_gc_heap *tn_gc_open(tn_gc_options options) {
    tn_gc_heap *heap = tn_gc_try_open(options);
    if (!heap)
        tn_panic("cannot open a collected heap: %m");
    return heap;
}

void tn_gc_close(tn_gc_heap *heap) {
    if (!heap)
        return;
    Heap *self = heap_of(heap);
    if (self->finalizing)
        tn_panic("a collected heap is closed by the drop of one of its objects");
    do {
        tn_each(object, self->finalizable)
            tn_vec_push(&self->dying, *object);
        if (heap->marking)
            tn_mark_keep_dying(self);
        self->old_finalizable = self->finalizable.length = 0;
        tn_finalize_dying(self);
    } while (self->finalizable.length);
    tn_handles_close(self);
    tn_space_unreserve(self);
    LIST_FREE(&self->young_blocks);
    LIST_FREE(&self->recyclable);
    for (size_t lane = 0; lane < LANES; lane++)
        LIST_FREE(&self->holes[lane].blocks);
    LIST_FREE(&self->remembered);
    LIST_FREE(&self->gray);
    LIST_FREE(&self->remainders);
    LIST_FREE(&self->finalizable);
    LIST_FREE(&self->dying);
    tn_free(self);
}

void tn_gc_collect(tn_gc_heap *heap) {
    tn_schedule_collect(heap_of(heap), EFFORT_FULL);
}

void tn_gc_compact(tn_gc_heap *heap) {
    tn_schedule_collect(heap_of(heap), EFFORT_COMPACT);
}

tn_gc_statistics tn_gc_stats(const tn_gc_heap *heap) {
    const Heap *self = heap_of(heap);
    tn_gc_statistics statistics = self->statistics;
    for (size_t lane = 0; lane < LANES; lane++)
        statistics.allocated_bytes += heap->lanes[lane].cursor - self->lane_starts[lane];
    return statistics;
}
