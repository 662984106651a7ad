/* A shard's spare run: the pages that it freed last, which it takes again without the pages' lock.
 *
 * To pages.h they are still in use. The run is cut and joined exactly, so no block is larger for
 * having come from it. It is one word, so one atomic step changes it, with no lock at all.
 */
#ifndef TENURE_HEAP_SPARE_H
#define TENURE_HEAP_SPARE_H

#include "pages.h"

#define MOST_SPARE_PAGES (2 * MIB / HEAP_PAGE_SIZE)

typedef union {
    struct {
        uint32_t first, count;
    };
    uint64_t bits;
} SpareRun;

static inline SpareRun spare_read(const SpareRun *spare) {
    return (SpareRun){.bits = __atomic_load_n(&spare->bits, __ATOMIC_RELAXED)};
}

/* If another thread came first, this fails and updates `old`. */
static inline bool spare_replace(SpareRun *spare, SpareRun *old, SpareRun run) {
    return __atomic_compare_exchange_n(&spare->bits, &old->bits, run.bits, true, __ATOMIC_ACQ_REL,
                                       __ATOMIC_RELAXED);
}

static inline void spare_flush(SpareRun *spare) {
    if (!spare_read(spare).count)
        return;
    SpareRun old = {.bits = __atomic_exchange_n(&spare->bits, 0, __ATOMIC_ACQUIRE)};
    if (old.count)
        tn_pages_release(old.first, old.count);
}

/* The first of `count` pages with any contents, or NO_PAGE. */
static inline size_t spare_take(SpareRun *spare, size_t count) {
    for (SpareRun old = spare_read(spare); count <= old.count;)
        if (spare_replace(spare, &old, (SpareRun){{old.first + count, old.count - count}}))
            return old.first;
    /* With its neighbours, it may be what the request needs. */
    spare_flush(spare);
    return tn_pages_take(count, 1, 0);
}

static inline void spare_release(SpareRun *spare, size_t first, size_t count) {
    if (count > MOST_SPARE_PAGES) {
        tn_pages_release(first, count);
        return;
    }
    SpareRun old = spare_read(spare), run;
    bool joins;
    do {
        joins = (first + count == old.first || first == old.first + old.count) &&
                old.count + count <= MOST_SPARE_PAGES;
        run = joins ? (SpareRun){{smaller(first, old.first), old.count + count}}
                    : (SpareRun){{first, count}};
    } while (!spare_replace(spare, &old, run));
    if (!joins && old.count)
        tn_pages_release(old.first, old.count);
}

#endif
