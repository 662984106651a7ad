/* The order in which a body's blocks are lowered. */
#ifndef TENURE_BORROW_BLOCKS_H
#define TENURE_BORROW_BLOCKS_H

#include "base/pool.h"
#include "ir/ir.h"

/* The numbers of the reachable blocks. Only the edges of a loop lead backwards. */
uint32_t *blocks_in_order(Pool *pool, const Unit *unit, const Body *body, uint32_t *count);

#endif
