/* Takes the order from src/graph. It is a file apart because a flow is something else there. */
#include "borrow/blocks.h"

#include "graph/flow.h"

uint32_t *blocks_in_order(Pool *pool, const Unit *unit, const Body *body, uint32_t *count) {
    Flow flow;
    flow_build(&flow, pool, unit, body);
    uint32_t *blocks = POOL_NEW(pool, uint32_t, flow.count);
    for (uint32_t i = 0; i < flow.count; i++)
        blocks[i] = (uint32_t)(flow.nodes[i].block - body_block(unit, body, (BlockId){0}));
    *count = flow.count;
    return blocks;
}
