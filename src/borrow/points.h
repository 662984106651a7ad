/* Sets of points, as sorted runs.
 *
 * Most regions are a few points of their own plus some long-lived variable's thousands. So a set
 * shares one large list with others and adds a short one, and building it does not copy.
 */
#ifndef TENURE_BORROW_POINTS_H
#define TENURE_BORROW_POINTS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/pool.h"

typedef struct {
    uint32_t first, last;
} Run;

typedef struct {
    const Run *runs;
    uint32_t count;
} Runs;

typedef struct {
    Runs shared, own;
} Points;

/* The union of `parts` and of the runs in `scratch`, which it empties. */
Points points_unite(Pool *pool, const Points *parts, uint32_t count, GArray *scratch);

/* The first point at or after `point` that is not in the set. */
uint32_t points_end(const Points *points, uint32_t point);

#endif
