#include "graph/liveness.h"

#include <glib.h>
#include <string.h>

/* Past this many words of sets, or rounds, every local that outlives a block counts as live. */
enum { MOST_WORDS = 1 << 22, MOST_ROUNDS = 40 };

typedef struct {
    Flow *flow;
    const Unit *unit;
    uint32_t position, statement;
    uint32_t *written_in; /* by local: the last block that wrote it, plus one */
    uint32_t *last_use;   /* by local: a statement plus one, or 0 for a block's exit */
    uint32_t bit_count;
    uint64_t *reads, *writes; /* by position; NULL in the first scan, which only hands out bits */
} Scan;

static void set_bit(const Scan *scan, uint64_t *sets, uint32_t local) {
    uint32_t bit = scan->flow->live_bit[local];
    if (sets && bit)
        sets[(size_t)scan->position * scan->flow->live_words + (bit - 1) / 64] |= UINT64_C(1)
                                                                                  << (bit - 1) % 64;
}

static void read_local(Scan *scan, uint32_t local) {
    scan->last_use[local] = scan->statement;
    if (scan->written_in[local] == scan->position + 1)
        return;
    if (!scan->flow->live_bit[local])
        scan->flow->live_bit[local] = ++scan->bit_count;
    set_bit(scan, scan->reads, local);
}

static void read_place(Scan *scan, PlaceId id, bool takes_address) {
    const Place *place = unit_place(scan->unit, id);
    for (; place->kind >= PLACE_DEREF; place = unit_place(scan->unit, place->base)) {
        takes_address &= place->kind != PLACE_DEREF;
        if (place->kind == PLACE_INDEX && place->subscript.kind == OPERAND_PLACE)
            read_place(scan, place->subscript.place, false);
    }
    if (place->kind == PLACE_LOCAL) {
        read_local(scan, place->local.index);
        scan->flow->is_addressed[place->local.index] |= takes_address;
    }
}

static void read_operand(Scan *scan, const Operand *operand, bool takes_address) {
    if (operand->kind == OPERAND_PLACE)
        read_place(scan, operand->place, takes_address);
}

static void scan_statement(Scan *scan, const Statement *statement) {
    read_operand(scan, &statement->a, statement->kind == STATEMENT_ADDRESS);
    read_operand(scan, &statement->b, false);
    for (uint32_t i = 0; i < statement->arguments.count; i++)
        read_operand(scan, &scan->unit->arguments[statement->arguments.first + i].value, false);
    const Place *target = unit_place(scan->unit, statement->target);
    if (!statement->target.index)
        return;
    if (target->kind != PLACE_LOCAL) {
        read_place(scan, statement->target, false);
        return;
    }
    scan->written_in[target->local.index] = scan->position + 1;
    scan->last_use[target->local.index] = scan->statement;
    set_bit(scan, scan->writes, target->local.index);
}

static void scan_blocks(Scan *scan) {
    const Flow *flow = scan->flow;
    for (scan->position = 0; scan->position < flow->count; scan->position++) {
        const Block *block = flow->nodes[scan->position].block;
        for (uint32_t i = 0; i < block->statements.count; i++) {
            scan->statement = block->statements.first + i - flow->statements.first + 1;
            scan_statement(scan, &scan->unit->statements[block->statements.first + i]);
        }
        scan->statement = 0;
        read_operand(scan, &block->a, false);
        read_operand(scan, &block->b, false);
        if (block->exit == EXIT_RETURN)
            read_local(scan, RESULT_LOCAL);
    }
}

static bool spread(const Flow *flow, const Unit *unit, uint64_t *live, const uint64_t *writes) {
    bool changed = false;
    for (uint32_t position = flow->count; position--;) {
        const Block *block = flow->nodes[position].block;
        size_t here = (size_t)position * flow->live_words;
        for (uint32_t i = 0; i < block_successor_count(block); i++) {
            size_t next =
                (size_t)flow->positions[block_successor(unit, block, i).index] * flow->live_words;
            for (uint32_t word = 0; word < flow->live_words; word++) {
                uint64_t more = live[next + word] & ~writes[here + word] & ~live[here + word];
                live[here + word] |= more;
                changed |= more != 0;
            }
        }
    }
    return changed;
}

void liveness_find(Flow *flow, Pool *pool, const Unit *unit, const Body *body) {
    uint32_t locals = body->locals.count;
    flow->is_addressed = POOL_NEW(pool, bool, locals);
    flow->live_bit = POOL_NEW(pool, uint32_t, locals);
    flow->next_dying = POOL_NEW(pool, uint32_t, locals);
    flow->first_dying = POOL_NEW(pool, uint32_t, flow->statements.count);
    Scan scan = {.flow = flow,
                 .unit = unit,
                 .written_in = POOL_NEW(pool, uint32_t, locals),
                 .last_use = POOL_NEW(pool, uint32_t, locals)};
    scan_blocks(&scan);
    for (uint32_t local = FIRST_PARAMETER + body->parameter_count; local < locals; local++) {
        if (body_local(unit, body, (LocalId){local})->name.index || flow->live_bit[local] ||
            flow->is_addressed[local] || !scan.last_use[local])
            continue;
        flow->next_dying[local] = flow->first_dying[scan.last_use[local] - 1];
        flow->first_dying[scan.last_use[local] - 1] = local;
    }

    flow->live_words = (scan.bit_count + 63) / 64;
    size_t words = (size_t)flow->live_words * flow->count;
    if (words > MOST_WORDS)
        return;
    scan.reads = POOL_NEW(pool, uint64_t, words);
    scan.writes = POOL_NEW(pool, uint64_t, words);
    memset(scan.written_in, 0, locals * sizeof *scan.written_in);
    scan_blocks(&scan);
    for (int round = 0; round < MOST_ROUNDS && !flow->live; round++)
        if (!spread(flow, unit, scan.reads, scan.writes))
            flow->live = scan.reads;
}
