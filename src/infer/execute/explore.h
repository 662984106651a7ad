/* Follows the paths of a body, in an order that visits a block after those that lead to it. */
#ifndef TENURE_INFER_EXECUTE_EXPLORE_H
#define TENURE_INFER_EXECUTE_EXPLORE_H

#include "infer/domain/walk.h"

/* How many steps a body of this size may take. */
uint64_t explore_budget(const Flow *flow);

/* Adds the states at the returns to `walk->exits`. False when the budget ran out. */
bool explore(Walk *walk, State *entry);

typedef struct {
    State *state;
    uint32_t position;
} Arrival;

/* Runs one block on one state, and adds the Arrivals at its successors. */
void explore_block(Walk *walk, Arrival start, GArray *arrivals);

#endif
