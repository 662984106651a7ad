/* Removes the scaffolding that lowering leaves in a function's control flow, in linear time. */
#include "front/tidy.h"

typedef struct {
    uint32_t entries; /* edges that lead here from reachable blocks */
    uint32_t number;  /* in the finished body */
    bool is_passed;   /* skip_empty has been here */
    bool is_joined;   /* it continues the only block that leads to it */
} Mark;

static Block *block_of(const Flow *flow, BlockId id) {
    return &draft_of(flow, id)->block;
}

static BlockId *successor(const Flow *flow, Block *block, uint32_t which) {
    if (block->exit == EXIT_SWITCH && which < block->cases.count)
        return &ROW(flow->cases, Case, block->cases.first + which)->block;
    return block->exit != EXIT_SWITCH && which == 0 ? &block->next : &block->otherwise;
}

/* A `goto` stays, since it tells one way out of a function from another. */
static bool is_scaffolding(const Block *block) {
    return block->exit == EXIT_JUMP && !block_is_goto(block);
}

static bool is_empty_jump(const Block *block) {
    return is_scaffolding(block) && !block->statements.count;
}

/* The first block from here on that does something. Each chain is shortened as it is followed. */
static BlockId skip_empty(const Flow *flow, Mark *marks, BlockId start) {
    BlockId end = start;
    while (is_empty_jump(block_of(flow, end)) && !marks[end.index].is_passed) {
        marks[end.index].is_passed = true;
        end = block_of(flow, end)->next;
    }
    for (BlockId at = start; marks[at.index].is_passed;) {
        Block *block = block_of(flow, at);
        marks[at.index].is_passed = false;
        at = block->next;
        block->next = end;
    }
    return end;
}

static void count_entries(const Flow *flow, Mark *marks) {
    g_autofree BlockId *pending = g_new0(BlockId, flow->drafts->len);
    marks[0].entries = 1;
    for (uint32_t count = 1; count;) {
        Block *block = block_of(flow, pending[--count]);
        for (uint32_t i = 0; i < block_successor_count(block); i++) {
            BlockId *next = successor(flow, block, i);
            *next = skip_empty(flow, marks, *next);
            marks[next->index].is_joined = !marks[next->index].entries && is_scaffolding(block);
            if (!marks[next->index].entries++)
                pending[count++] = *next;
        }
    }
}

static void add_block(const Flow *flow, const Mark *marks, BlockId id) {
    Builder *builder = flow->builder;
    uint32_t first_statement = builder->statements->len;
    Block block;
    do {
        block = *block_of(flow, id);
        if (block.statements.count)
            g_array_append_vals(builder->statements,
                                ROW(flow->statements, Statement, block.statements.first),
                                block.statements.count);
        id = block.next;
    } while (block.exit == EXIT_JUMP && marks[id.index].is_joined);
    block.statements = (Rows){first_statement, builder->statements->len - first_statement};

    for (uint32_t i = 0; i < block_successor_count(&block); i++) {
        BlockId *next = successor(flow, &block, i);
        next->index = marks[next->index].number;
    }
    if (block.cases.count)
        g_array_append_vals(builder->cases, ROW(flow->cases, Case, block.cases.first),
                            block.cases.count);
    block.cases.first = block.cases.count ? builder->cases->len - block.cases.count : 0;
    g_array_append_val(builder->blocks, block);
}

Rows add_tidy_blocks(Flow *flow) {
    g_autofree Mark *marks = g_new0(Mark, flow->drafts->len);
    count_entries(flow, marks);

    Rows rows = {.first = flow->builder->blocks->len};
    BlockId *order = ROW(flow->order, BlockId, 0);
    for (uint32_t i = 0; i < flow->order->len; i++) {
        Mark *mark = &marks[order[i].index];
        if (mark->entries && !mark->is_joined) {
            mark->number = rows.count;
            order[rows.count++] = order[i];
        }
    }
    for (uint32_t i = 0; i < rows.count; i++)
        add_block(flow, marks, order[i]);
    return rows;
}
