/* The shape of one body: the order to visit its blocks in, its loops, and where locals die.
 *
 * Blocks are known here by position. Every edge leads to a later position, except those back to the
 * head of a loop (and those into the middle of one), and a loop's blocks are consecutive.
 */
#ifndef TENURE_GRAPH_FLOW_H
#define TENURE_GRAPH_FLOW_H

#include "base/pool.h"
#include "ir/ir.h"

enum { NO_POSITION = UINT32_MAX };

typedef struct {
    const Block *block;
    uint32_t loop_end; /* for the head of a loop, the position after its last block; else 0 */
    bool is_join;
    bool can_return; /* some path from here leaves the function normally */
    bool is_in_loop;
} Node;

typedef struct {
    Node *nodes;
    uint32_t count;
    uint32_t *positions; /* by block; NO_POSITION when it cannot be reached */
    Rows statements;
    bool *is_addressed; /* by local */

    /* A temporary that lives in one block dies with its last statement. Both lists hold locals; 0
     * ends them. */
    uint32_t *first_dying; /* by statement, counted from `statements.first` */
    uint32_t *next_dying;  /* by local */

    uint32_t *live_bit; /* by local, plus one; 0 when it never outlives a block */
    uint64_t *live;     /* by position: the locals that may be read before they are written */
    uint32_t live_words;
} Flow;

void flow_build(Flow *flow, Pool *pool, const Unit *unit, const Body *body);

/* Is the span that of one of the block's statements? */
static inline bool block_has_span(const Unit *unit, const Block *block, const Span *span) {
    const Statement *first = &unit->statements[block->statements.first];
    return (uintptr_t)span - (uintptr_t)first < block->statements.count * sizeof *first;
}

static inline bool flow_is_live(const Flow *flow, uint32_t position, uint32_t local) {
    uint32_t bit = flow->live_bit[local];
    return bit &&
           (!flow->live ||
            flow->live[(size_t)position * flow->live_words + (bit - 1) / 64] >> (bit - 1) % 64 & 1);
}

#endif
