#include "graph/flow.h"

#include <glib.h>
#include <string.h>

#include "graph/liveness.h"

/* Blocks by their rank in reverse postorder. */
typedef struct {
    Pool *pool;
    const Unit *unit;
    const Block *blocks;
    uint32_t count;
    uint32_t *block_at, *rank_of;
    uint32_t *entered, *left;     /* by block: the search's clock */
    uint32_t *first_edge, *edges; /* the predecessors of each rank */
    uint32_t *head;               /* the innermost loop around a rank, or NO_POSITION */
    uint32_t *loop_size;          /* 0 when the rank heads no loop */
} Graph;

static void rank_blocks(Graph *graph, uint32_t total) {
    uint32_t *stack = POOL_NEW(graph->pool, uint32_t, total);
    uint32_t *tried = POOL_NEW(graph->pool, uint32_t, total);
    uint32_t *finished = POOL_NEW(graph->pool, uint32_t, total);
    uint32_t depth = 1, clock = 1;
    graph->entered[0] = clock;
    while (depth) {
        uint32_t index = stack[depth - 1];
        const Block *block = &graph->blocks[index];
        uint32_t successors = block_successor_count(block);
        if (tried[index] == successors) {
            graph->left[index] = ++clock;
            finished[graph->count++] = index;
            depth--;
            continue;
        }
        /* The last is searched first, so that the order follows the source. */
        uint32_t next = block_successor(graph->unit, block, successors - ++tried[index]).index;
        if (!graph->entered[next]) {
            graph->entered[next] = ++clock;
            stack[depth++] = next;
        }
    }
    for (uint32_t rank = 0; rank < graph->count; rank++) {
        graph->block_at[rank] = finished[graph->count - 1 - rank];
        graph->rank_of[graph->block_at[rank]] = rank;
    }
}

static void list_predecessors(Graph *graph) {
    graph->first_edge = POOL_NEW(graph->pool, uint32_t, graph->count + 2);
    for (int is_filling = 0; is_filling < 2; is_filling++) {
        for (uint32_t rank = 0; rank < graph->count; rank++) {
            const Block *block = &graph->blocks[graph->block_at[rank]];
            for (uint32_t i = 0; i < block_successor_count(block); i++) {
                uint32_t next = graph->rank_of[block_successor(graph->unit, block, i).index];
                if (is_filling)
                    graph->edges[graph->first_edge[next + 1]++] = rank;
                else
                    graph->first_edge[next + 2]++;
            }
        }
        if (is_filling)
            return;
        for (uint32_t rank = 0; rank < graph->count; rank++)
            graph->first_edge[rank + 2] += graph->first_edge[rank + 1];
        graph->edges = POOL_NEW(graph->pool, uint32_t, graph->first_edge[graph->count + 1]);
    }
}

static bool descends_from(const Graph *graph, uint32_t rank, uint32_t ancestor) {
    uint32_t block = graph->block_at[rank], other = graph->block_at[ancestor];
    return graph->entered[other] <= graph->entered[block] &&
           graph->left[block] <= graph->left[other];
}

static uint32_t outermost_loop(uint32_t *merged, uint32_t rank) {
    while (merged[rank] != rank)
        rank = merged[rank] = merged[merged[rank]];
    return rank;
}

/* Havlak's method: inner loops are found first, and each then stands for all its blocks. */
static void find_loops(Graph *graph) {
    uint32_t *merged = POOL_NEW(graph->pool, uint32_t, graph->count);
    uint32_t *pending = POOL_NEW(graph->pool, uint32_t, graph->count + 1);
    for (uint32_t rank = 0; rank < graph->count; rank++) {
        merged[rank] = rank;
        graph->head[rank] = NO_POSITION;
    }
    for (uint32_t head = graph->count; head--;) {
        uint32_t waiting = 0;
        pending[waiting++] = head;
        while (waiting) {
            uint32_t rank = pending[--waiting];
            for (uint32_t i = graph->first_edge[rank]; i < graph->first_edge[rank + 1]; i++) {
                if (!descends_from(graph, graph->edges[i], head))
                    continue;
                graph->loop_size[head] += !graph->loop_size[head];
                uint32_t member = outermost_loop(merged, graph->edges[i]);
                if (member == head)
                    continue;
                merged[member] = graph->head[member] = head;
                graph->loop_size[head] += MAX(graph->loop_size[member], 1);
                pending[waiting++] = member;
            }
        }
    }
}

static void place_blocks(const Graph *graph, Flow *flow) {
    uint32_t *next_free = POOL_NEW(graph->pool, uint32_t, graph->count);
    uint32_t outside = 0;
    for (uint32_t rank = 0; rank < graph->count; rank++) {
        uint32_t head = graph->head[rank], size = graph->loop_size[rank];
        uint32_t *cursor = head == NO_POSITION ? &outside : &next_free[head];
        uint32_t position = *cursor;
        *cursor += MAX(size, 1);
        next_free[rank] = position + 1;
        flow->positions[graph->block_at[rank]] = position;
        flow->nodes[position] = (Node){
            .block = &graph->blocks[graph->block_at[rank]],
            .loop_end = size ? position + size : 0,
            .is_join = graph->first_edge[rank + 1] - graph->first_edge[rank] > 1,
            .is_in_loop = size || head != NO_POSITION,
        };
    }
}

static void find_returns(const Graph *graph, Flow *flow) {
    uint32_t *pending = POOL_NEW(graph->pool, uint32_t, graph->count);
    uint32_t waiting = 0;
    for (uint32_t rank = 0; rank < graph->count; rank++) {
        if (graph->blocks[graph->block_at[rank]].exit == EXIT_RETURN) {
            flow->nodes[flow->positions[graph->block_at[rank]]].can_return = true;
            pending[waiting++] = rank;
        }
    }
    while (waiting) {
        uint32_t rank = pending[--waiting];
        for (uint32_t i = graph->first_edge[rank]; i < graph->first_edge[rank + 1]; i++) {
            Node *earlier = &flow->nodes[flow->positions[graph->block_at[graph->edges[i]]]];
            if (!earlier->can_return)
                pending[waiting++] = graph->edges[i];
            earlier->can_return = true;
        }
    }
}

void flow_build(Flow *flow, Pool *pool, const Unit *unit, const Body *body) {
    uint32_t total = body->blocks.count;
    Graph graph = {.pool = pool,
                   .unit = unit,
                   .blocks = &unit->blocks[body->blocks.first],
                   .block_at = POOL_NEW(pool, uint32_t, total),
                   .rank_of = POOL_NEW(pool, uint32_t, total),
                   .entered = POOL_NEW(pool, uint32_t, total),
                   .left = POOL_NEW(pool, uint32_t, total),
                   .head = POOL_NEW(pool, uint32_t, total),
                   .loop_size = POOL_NEW(pool, uint32_t, total)};
    rank_blocks(&graph, total);
    list_predecessors(&graph);
    find_loops(&graph);
    *flow = (Flow){.nodes = POOL_NEW(pool, Node, graph.count),
                   .count = graph.count,
                   .positions = memset(pool_take(pool, total * sizeof(uint32_t)), 0xff,
                                       total * sizeof(uint32_t)),
                   .statements = body_statements(unit, body)};
    place_blocks(&graph, flow);
    find_returns(&graph, flow);
    liveness_find(flow, pool, unit, body);
}
