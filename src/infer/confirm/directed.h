/* A depth-first search for exact paths that lead through one event, such as an allocation, and on
 * to the places where a search has seen it go wrong.
 *
 * It takes the shortest way first, so that most faults cost one path and get a short story. A state
 * that looks like one which has already been at a block goes no further.
 */
#ifndef TENURE_INFER_CONFIRM_DIRECTED_H
#define TENURE_INFER_CONFIRM_DIRECTED_H

#include "infer/domain/candidates.h"

typedef struct {
    const Span *cause;  /* that makes or releases the object; NULL when every path may do */
    const bool *goals;  /* by position; NULL for all the returns */
    const Branch *hint; /* a trail to follow where there is a choice; or NULL */
    bool is_choosy;     /* no allocation may fail, and nothing unlikely be needed */
    /* Called whenever `walk->candidates` may have changed. True ends the search. */
    bool (*is_done)(Walk *walk, void *context);
    void *context;
    const bool *jumps; /* by position: each of these gets candidates of its own; or NULL */
    bool is_thorough;  /* it tries more of the states that reach one block */
} Aim;

/* By position, the `goto`s from which each way out of the function leads through the goal. NULL if
 * there is none. */
const bool *directed_jumps_to(const Walk *walk, const Node *goal);

/* Returns whether it has tried every path that it could tell from the others. */
bool directed_search(Walk *walk, const Aim *aim);

#endif
