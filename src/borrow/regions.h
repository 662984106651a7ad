/* Solves the regions of a flow, as rustc's non-lexical lifetimes do.
 *
 * A region holds the points where a variable that mentions it is live, and all the points of the
 * regions that it must outlive. Those of the signature hold every point, and the caller's too.
 */
#ifndef TENURE_BORROW_REGIONS_H
#define TENURE_BORROW_REGIONS_H

#include <tenure/annotations.h>

#include "borrow/flow.h"
#include "borrow/points.h"

typedef struct {
    Flow *flow;
    Groups by_longer; /* of Flow.outlives */
    Groups stretches; /* by region */
    Points *values;
    GArray *parts, *scratch; /* only while it runs */
} Solver;

/* Finds the liveness of aliases only, or of the rest only; it adds to what the flow has. Then
 * gives each region its value. */
void solver_run(Solver *solver, Flow *flow, bool for_aliases);

/* For each region, the row in Flow.outlives through which `from` must outlive it, plus one; 0 when
 * it need not. The search stops at the regions of the signature. */
uint32_t *tn_own solver_trace(const Solver *solver, uint32_t from);

/* The event on a traced way to `region` that hands the borrow to the caller. */
const Event *solver_blame(const Solver *solver, const uint32_t *trace, uint32_t from,
                          uint32_t region);

/* Reports borrows that flow between parameters, or to the result, against the prototype. */
void check_escapes(const Solver *solver);

#endif
