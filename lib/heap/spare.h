/* A shard's spare run: the pages that it freed last, which it takes again without the pages' lock.
 *
 * To pages.h they are still in use. The run is cut and joined exactly, so no block is larger for
 * having come from it. The caller holds the shard's lock.
 */
#ifndef TENURE_HEAP_SPARE_H
#define TENURE_HEAP_SPARE_H

#include "pages.h"

#define MOST_SPARE_PAGES (2 * MIB / HEAP_PAGE_SIZE)

typedef struct {
    size_t first, count;
} SpareRun;

static inline void spare_flush(SpareRun *spare) {
    if (spare->count)
        tn_pages_release(spare->first, spare->count);
    spare->count = 0;
}

/* The first of `count` pages with any contents, or NO_PAGE. */
static inline size_t spare_take(SpareRun *spare, size_t count) {
    if (count > spare->count) {
        /* With its neighbours, it may be what the request needs. */
        spare_flush(spare);
        return tn_pages_take(count, 0);
    }
    spare->count -= count;
    spare->first += count;
    return spare->first - count;
}

static inline void spare_release(SpareRun *spare, size_t first, size_t count) {
    INVARIANT(count <= MOST_SPARE_PAGES);
    bool adjoins = first + count == spare->first || first == spare->first + spare->count;
    if (!adjoins || spare->count + count > MOST_SPARE_PAGES)
        spare_flush(spare);
    spare->first = spare->count ? smaller(first, spare->first) : first;
    spare->count += count;
}

#endif
