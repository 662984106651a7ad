/* Follows the paths of a body, block by block, with all the states that reach each. */
#ifndef TENURE_INFER_EXECUTE_EXPLORE_H
#define TENURE_INFER_EXECUTE_EXPLORE_H

#include "infer/domain/walk.h"

/* Leaves the states that return in `walk->exits`. Returns false when the budget ran out. */
bool explore(Walk *walk);

#endif
