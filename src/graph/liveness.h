/* Where each local is last needed. Forgetting the rest is what lets paths be joined. */
#ifndef TENURE_GRAPH_LIVENESS_H
#define TENURE_GRAPH_LIVENESS_H

#include "graph/flow.h"

/* Fills in what a flow says about locals, once its nodes are in place. */
void liveness_find(Flow *flow, Pool *pool, const Unit *unit, const Body *body);

#endif
