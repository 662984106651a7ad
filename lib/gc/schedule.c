/* The collector's policy. It counts bytes, never time, so a program collects the same way each run.
 *
 * A pause comes after every `young_size` bytes. That size doubles while a noticeable share survives
 * and the survivors are still quick to copy, most often up to what is live. When nearly
 * everything survives, copying is wasted, so new objects are born old for a while. Marking starts
 * when the old space has grown by a share of what was live, and keeps pace with its further growth.
 *
 * A program that stores pointers and does not allocate would never reach a pause, and would pay the
 * barrier's slow path for ever. So stores earn a pause too, one in which nothing moves.
 */
#include "schedule.h"

#include <time.h>

#include "compact.h"
#include "finalize.h"
#include "mark.h"
#include "scavenge.h"
#include "space.h"
#include "stack.h"

#define SMALLEST_YOUNG (1 * MIB)
#define MODEST_YOUNG (4 * MIB)
#define LARGEST_YOUNG (32 * MIB)
#define SURVIVORS_PER_PAUSE (8 * MIB)
#define PRETENURED_PER_PAUSE (2 * MIB)
#define SMALLEST_GROWTH (1 * MIB)
#define SMALLEST_STEP (1 * MIB)
#define LARGEST_STEP (16 * MIB)

enum { MARKED_PER_PROMOTED = 4, LONGEST_PRETENURING = 64, BYTES_PER_DEAR_SCAN = 96 };

static size_t largest_young(const Heap *heap) {
    return smaller(LARGEST_YOUNG, larger(heap->limit / 4, BLOCK_SIZE));
}

void tn_schedule_open(Heap *heap) {
    size_t wanted = heap->options.young_size;
    heap->young_size = wanted ? wanted : smaller(SMALLEST_YOUNG, largest_young(heap));
    heap->pause_after = heap->young_size;
}

/* A young space out of proportion to what is live pays only where scavenges take much of the time.
 * That goes by the objects that they scan, since bytes are quick to copy. */
static bool is_worth_doubling(const Heap *heap, size_t allocated) {
    return 2 * heap->young_size <= larger(heap->surely_live, MODEST_YOUNG) ||
           heap->last_scanned > allocated / BYTES_PER_DEAR_SCAN;
}

static void adapt_young_space(Heap *heap, size_t allocated, size_t survived) {
    if (heap->pretenuring) {
        heap->pretenuring--;
    } else if (survived > allocated - allocated / 8) {
        heap->pretenure_streak = smaller(2 * heap->pretenure_streak + 1, LONGEST_PRETENURING);
        heap->pretenuring = heap->pretenure_streak;
    } else {
        heap->pretenure_streak = 0;
        /* One long scavenge may only have caught a temporary structure at its largest. */
        bool was_long = survived > SURVIVORS_PER_PAUSE && survived > allocated / 2;
        heap->long_scavenges = was_long ? heap->long_scavenges + 1 : 0;
        if (heap->long_scavenges > 1)
            heap->young_size = larger(heap->young_size / 2, SMALLEST_YOUNG);
        else if (!was_long && survived > allocated / 32 && is_worth_doubling(heap, allocated))
            heap->young_size *= 2;
        heap->young_size = smaller(heap->young_size, largest_young(heap));
    }
    heap->pause_after =
        heap->pretenuring ? smaller(PRETENURED_PER_PAUSE, largest_young(heap)) : heap->young_size;
}

static size_t allowed_growth(const Heap *heap) {
    size_t live = heap->surely_live, room = heap->limit - heap->statistics.live_bytes;
    return smaller(larger(live, larger(heap->young_size, SMALLEST_GROWTH)), room / 2);
}

/* One pinned object can keep a whole young block, so blocks count as well as bytes. */
static size_t growth(const Heap *heap) {
    size_t blocks = heap->blocks_used - smaller(heap->blocks_used, heap->blocks_after_sweep);
    return larger(heap->since_marking, blocks * BLOCK_SIZE);
}

/* Holes get reused, so compacting pays only when there are far more than will be filled. */
static bool is_fragmented(const Heap *heap) {
    return tn_compact_gain(heap, BLOCK_SIZE / 2) > 2 * allowed_growth(heap);
}

/* What was promoted during the marking was kept unexamined, so it counts as growth, not as live. */
static void after_sweep(Heap *heap, Effort effort) {
    size_t live = heap->statistics.live_bytes;
    heap->surely_live = live - smaller(live, heap->since_marking - heap->marking_began);
    if (effort == EFFORT_COMPACT || heap->options.stress)
        tn_compact(heap, BLOCK_SIZE);
    else if (effort != EFFORT_IN_PLACE && is_fragmented(heap))
        tn_compact(heap, BLOCK_SIZE / 2);
    heap->since_marking = live - heap->surely_live;
    heap->blocks_after_sweep = heap->blocks_used;
    size_t expected = allowed_growth(heap) + heap->young_size;
    if (effort == EFFORT_COMPACT && !heap->options.stress)
        tn_space_discard(heap, 0);
    else if ((heap->blocks_touched - heap->blocks_used) * BLOCK_SIZE > 4 * expected)
        tn_space_discard(heap, 2 * expected);
}

static void mark_in_step(Heap *heap) {
    if (!heap->front.marking) {
        if (growth(heap) < allowed_growth(heap))
            return;
        heap->marking_began = heap->marking_credit = heap->since_marking;
        tn_mark_begin(heap);
        tn_mark_keep_dying(heap);
    }
    size_t owed = (heap->since_marking - heap->marking_credit) * MARKED_PER_PROMOTED;
    size_t budget = smaller(larger(owed, SMALLEST_STEP), LARGEST_STEP);
    if (owed > heap->statistics.live_bytes)
        budget = larger(budget, owed / 2);
    heap->marking_credit += smaller(owed, budget) / MARKED_PER_PROMOTED;
    if (tn_mark_step(heap, budget))
        after_sweep(heap, EFFORT_ROUTINE);
}

/* A marking under way keeps what has died since it began, so another must follow it. */
static void mark_everything(Heap *heap, Effort effort) {
    if (heap->front.marking)
        tn_mark_step(heap, SIZE_MAX);
    heap->marking_began = heap->since_marking;
    tn_mark_begin(heap);
    tn_mark_step(heap, SIZE_MAX);
    after_sweep(heap, effort);
}

static uint64_t now_ns(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static void end_pause(Heap *heap, const tn_gc_statistics *before, uint64_t pause_ns) {
    INVARIANT(!heap->young_blocks.length);
    heap->front.settled_size = heap->front.marking ? 0 : heap->front.size;
    tn_gc_statistics *now = &heap->statistics;
    now->pauses++;
    now->total_pause_ns += pause_ns;
    if (pause_ns > now->longest_pause_ns)
        now->longest_pause_ns = pause_ns;
    if (heap->options.log)
        fprintf(heap->options.log,
                "tenure: gc pause %zu: %.3f ms,%s%s%s%s promoted %zu KiB, heap %zu -> %zu KiB\n",
                now->pauses, (double)pause_ns / 1e6,
                now->scavenges > before->scavenges ? " scavenge," : "",
                heap->front.marking ? " mark," : "",
                now->markings > before->markings ? " sweep," : "",
                now->compactions > before->compactions ? " compact," : "",
                (now->promoted_bytes - before->promoted_bytes) / KIB, before->heap_bytes / KIB,
                now->heap_bytes / KIB);
}

__attribute__((noinline)) static void pause_program(Heap *heap, Effort effort) {
    tn_stack_end_at(heap, __builtin_frame_address(0));
    if (heap->options.stress)
        tn_gc_verify(&heap->front);
    uint64_t start = now_ns();
    tn_gc_statistics before = heap->statistics;
    size_t survived = tn_scavenge(heap);
    if (effort != EFFORT_ROUTINE) {
        mark_everything(heap, effort);
    } else {
        if (!heap->options.young_size)
            adapt_young_space(heap, heap->since_pause, survived);
        mark_in_step(heap);
    }
    /* A lane may be in an old block, which must not be filled among young objects. */
    if (!heap->pretenuring)
        tn_space_close_lanes(heap);
    heap->since_pause = 0;
    end_pause(heap, &before, now_ns() - start);
}

/* It starts no marking, so it needs no roots; and it leaves `since_pause` alone, so the routine
 * pauses, which do start them, come as often as before. */
void tn_schedule_settle(Heap *heap) {
    uint64_t start = now_ns();
    tn_gc_statistics before = heap->statistics;
    tn_scavenge_in_place(heap);
    if (heap->front.marking && tn_mark_step(heap, SMALLEST_STEP))
        after_sweep(heap, EFFORT_IN_PLACE);
    end_pause(heap, &before, now_ns() - start);
}

/* The registers are saved in this frame, and the collector's own frames are not scanned. */
__attribute__((noinline)) void tn_schedule_collect(Heap *heap, Effort effort) {
    __builtin_unwind_init();
    pause_program(heap, effort);
    tn_finalize_dying(heap);
}
