#include "infer/confirm/directed.h"

#include <xxhash.h>

#include "infer/domain/collect.h"
#include "infer/domain/path_condition.h"
#include "infer/execute/explore.h"
#include "infer/execute/frame.h"
#include "infer/execute/loops.h"

enum { MOST_VISITS = 10, THOROUGH_VISITS = 200 };
enum { FAR = UINT32_MAX, EXACT_TURNS = 2, LAST_TURN = 3, MOST_PENDING = 8 };

/* Where a path is heading: to the cause, from there to a fault, and from a leak to a return. */
typedef enum { LEG_CAUSE, LEG_FAULT, LEG_RETURN, LEG_COUNT } Leg;

typedef struct Loop {
    const struct Loop *outer;
    uint32_t head, depth, turn;
    uint32_t stamp, first_term;
} Loop;

typedef struct {
    Arrival at;
    const Loop *loop; /* the innermost that it is in */
    Leg leg;
    uint32_t cost;
    const Jump *jump;
} Step;

typedef struct {
    Walk *walk;
    const Aim *aim;
    uint32_t *distances[LEG_COUNT]; /* by position, to the nearest goal of the leg */
    uint8_t *visits[LEG_COUNT];
    uint8_t *visits_after_jump;
    IndexMap seen, hints;
    GArray *stack; /* Step */
    bool has_cause, is_exhaustive;
} Search;

static uint32_t successor(const Walk *walk, const Block *block, uint32_t which) {
    return walk->flow.positions[block_successor(walk->unit, block, which).index];
}

/* Takes the goals as the places of distance 0. Nearly all edges lead forward, so few rounds do. */
static void spread_distances(const Walk *walk, uint32_t *distances) {
    for (bool has_shrunk = true; has_shrunk;) {
        has_shrunk = false;
        for (uint32_t position = walk->flow.count; position--;) {
            const Block *block = walk->flow.nodes[position].block;
            for (uint32_t i = 0; i < block_successor_count(block); i++) {
                uint32_t next = distances[successor(walk, block, i)];
                if (next != FAR && next + 1 < distances[position]) {
                    distances[position] = next + 1;
                    has_shrunk = true;
                }
            }
        }
    }
}

static void measure(Search *search) {
    const Walk *walk = search->walk;
    for (Leg leg = 0; leg < LEG_COUNT; leg++) {
        search->visits[leg] = POOL_NEW(walk->pool, uint8_t, walk->flow.count);
        uint32_t *distances = search->distances[leg] =
            POOL_NEW(walk->pool, uint32_t, walk->flow.count);
        for (uint32_t position = 0; position < walk->flow.count; position++) {
            const Block *block = walk->flow.nodes[position].block;
            bool is_goal = leg == LEG_CAUSE ? block_has_span(walk->unit, block, search->aim->cause)
                           : leg == LEG_FAULT && search->aim->goals ? search->aim->goals[position]
                                                                    : block->exit == EXIT_RETURN;
            distances[position] = is_goal ? 0 : FAR;
            search->has_cause |= is_goal && leg == LEG_CAUSE;
        }
        spread_distances(walk, distances);
    }
    search->visits_after_jump = POOL_NEW(walk->pool, uint8_t, walk->flow.count);
}

const bool *directed_jumps_to(const Walk *walk, const Node *goal) {
    const Flow *flow = &walk->flow;
    bool *can_miss = POOL_NEW(walk->pool, bool, flow->count);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (uint32_t position = flow->count; position--;) {
            const Block *block = flow->nodes[position].block;
            bool misses = block->exit == EXIT_RETURN;
            for (uint32_t i = 0; i < block_successor_count(block); i++)
                misses |= can_miss[successor(walk, block, i)];
            if (misses && !can_miss[position] && block != goal->block)
                has_grown = can_miss[position] = true;
        }
    }
    bool *jumps = NULL;
    for (const Node *node = flow->nodes; node < goal; node++) {
        if (!block_is_goto(node->block) || node->is_in_loop || !node->can_return ||
            can_miss[node - flow->nodes])
            continue;
        jumps = jumps ?: POOL_NEW(walk->pool, bool, flow->count);
        jumps[node - flow->nodes] = true;
    }
    return jumps;
}

static bool is_in_question(const Holding *holding, const Span *cause) {
    const Site *origin = holding->object->origin;
    return (holding->flags & (HELD_OWNED | HELD_BORROWED) && origin && origin->span == cause) ||
           (holding->change && holding->change->span == cause);
}

/* The loss of the object in question that waits for this path to return; else NULL. */
static const Candidate *pending_loss(const Search *search, const State *state) {
    int count = 0;
    for (const Pending *at = state->pending; at && count++ < MOST_PENDING; at = at->earlier) {
        const Site *made =
            at->candidate && at->candidate->is_tentative ? candidate_cause(at->candidate) : NULL;
        if (made && made->span == search->aim->cause)
            return at->candidate;
    }
    return NULL;
}

static Leg leg_of(const Search *search, const State *state) {
    const Span *cause = search->aim->cause;
    if (pending_loss(search, state))
        return LEG_RETURN;
    EACH(const Holding, holding, state->holdings)
        if (is_in_question(holding, cause))
            return LEG_FAULT;
    return search->has_cause ? LEG_CAUSE : LEG_FAULT;
}

static uint64_t mix(uint64_t a, uint64_t b, uint64_t c) {
    uint64_t words[] = {a, b, c};
    return XXH3_64bits(words, sizeof words);
}

static uint64_t range_class(Range range) {
    return range_is_single(range)
               ? (uint64_t)range.low << 3
               : (uint64_t)((range.low < 0) | range_has(range, 0) << 1 | (range.high > 0) << 2);
}

/* Equal for states that are likely to go the same ways from here. Each visit has new terms, so
 * only the inputs count by their identity. */
static uint64_t likeness(const Search *search, const Step *step) {
    const State *state = step->at.state;
    const Span *cause = search->aim->cause;
    uint64_t sum = mix(step->at.position, step->leg << 16 | state->needs << 1 | state->lacks_memory,
                       step->loop ? step->loop->turn : 0);
    /* Several exits may lose an object and then meet, and each needs its own way to a return. */
    const Candidate *loss = pending_loss(search, state);
    sum += mix(loss ? (uintptr_t)loss->site->span : 0, (uintptr_t)jump_span(step->jump), 0);
    EACH(const Cell, cell, state->cells) {
        const Holding *holding = state_holding(state, cell->value->root);
        if (holding && (is_in_question(holding, cause) ||
                        (holding->object->origin &&
                         holding->object->origin->span == search->walk->replay->origin)))
            sum += mix(cell->base->kind == TERM_LOCAL ? cell->base->id : cell->slot, cell->offset,
                       (uint64_t)holding->references << 32 | holding->flags);
        else if (cell->base->kind == TERM_LOCAL && (!cell->slot || cell->value->is_retested))
            sum += mix(cell->base->id, cell->offset,
                       range_class(range_of(state, cell->value)) * 2 + cell->value->has_fresh);
    }
    EACH(const Fact, fact, state->facts) {
        const Term *tested = fact->term->kind == TERM_BINARY ? fact->term->a : fact->term;
        if (fact->term->is_input && tested->is_retested)
            sum += mix(fact->term->id, range_class(fact->range), 0);
    }
    return sum;
}

static void enter_loops(Walk *walk, const Loop *loop) {
    walk->loop_depth = loop ? loop->depth : 0;
    walk->turn_stamp = loop ? loop->stamp : 0;
    walk->first_loop_term = loop ? loop->first_term : 0;
    walk->sweeps = NULL;
}

/* The first turns are exact. False for one turn too many. */
static bool follow_loops(Walk *walk, Step *step) {
    const Node *nodes = walk->flow.nodes;
    uint32_t position = step->at.position;
    const Loop *loop = step->loop;
    while (loop && (position < loop->head || position >= nodes[loop->head].loop_end))
        loop = loop->outer;
    step->loop = loop;
    if (!nodes[position].loop_end)
        return true;
    Loop next = {loop, position, loop ? loop->depth + 1 : 1,
                 0,    0,        loop ? loop->first_term : walk->terms.count};
    if (loop && loop->head == position) {
        next = *loop;
        if (++next.turn > LAST_TURN)
            return false;
        walk->stamp++;
        if (next.turn >= EXACT_TURNS)
            widen(walk, step->at.state, loop->stamp, next.turn == LAST_TURN);
    }
    next.stamp = ++walk->stamp;
    step->loop = pool_copy(walk->pool, &next, sizeof next);
    return true;
}

static bool is_new(Search *search, Step *step) {
    Walk *walk = search->walk;
    uint32_t position = step->at.position;
    if (!follow_loops(walk, step))
        return false;
    enter_loops(walk, step->loop);
    if (!walk->flow.nodes[position].is_join)
        return true;
    collect_garbage(walk, step->at.state, position);
    uint64_t key = likeness(search, step);
    if (index_map_get(&search->seen, key))
        return false;
    index_map_put(&search->seen, key, 1);
    uint8_t *visits = step->jump ? search->visits_after_jump : search->visits[step->leg];
    bool has_room = visits[position] < (search->aim->is_thorough ? THOROUGH_VISITS : MOST_VISITS);
    visits[position] += has_room;
    search->is_exhaustive &= has_room;
    return has_room;
}

static bool is_against_hint(const Search *search, const Branch *taken) {
    uint32_t kinds = taken ? index_map_get(&search->hints, (uintptr_t)taken->span) : 0;
    return kinds && !(kinds >> taken->kind & 1);
}

static int compare_steps(const void *a, const void *b, void *context G_GNUC_UNUSED) {
    uint32_t left = ((const Step *)a)->cost, right = ((const Step *)b)->cost;
    return (left < right) - (left > right);
}

/* Only the first counts, since a clean-up may jump on. */
static const Jump *jump_after(Search *search, const Step *from, const Arrival *arrival) {
    Walk *walk = search->walk;
    const bool *jumps = search->aim->jumps;
    if (from->jump || !jumps || !jumps[from->at.position] || from->leg == LEG_CAUSE)
        return from->jump;
    memset(search->visits_after_jump, 0, walk->flow.count);
    Jump jump = {&walk->flow.nodes[from->at.position].block->span, arrival->state->trail};
    return pool_copy(walk->pool, &jump, sizeof jump);
}

/* The most promising comes to lie on top. */
static void push_all(Search *search, const Step *from, const GArray *arrivals) {
    enum { DETOUR = 1 << 20 };
    guint first = search->stack->len;
    for (guint i = 0; i < arrivals->len; i++) {
        Step step = {g_array_index(arrivals, Arrival, i), .loop = from->loop};
        const State *state = step.at.state;
        bool is_unlikely = state->lacks_memory || state->needs;
        step.leg = leg_of(search, state);
        step.jump = jump_after(search, from, &step.at);
        step.cost = search->distances[step.leg][step.at.position];
        if (step.cost == FAR || state->is_defensive ||
            (is_unlikely && search->aim->is_choosy && step.leg != LEG_RETURN)) {
            state_discard(&search->walk->states, step.at.state);
            continue;
        }
        /* Each new way to the cause gets its own chance from there on. */
        if (from->leg == LEG_CAUSE && step.leg == LEG_FAULT)
            memset(search->visits[LEG_FAULT], 0, search->walk->flow.count);
        if (from->leg != LEG_RETURN && step.leg == LEG_RETURN)
            memset(search->visits[LEG_RETURN], 0, search->walk->flow.count);
        step.cost += DETOUR * (2 * is_unlikely + is_against_hint(search, state->trail));
        g_array_append_val(search->stack, step);
    }
    g_qsort_with_data(&g_array_index(search->stack, Step, first),
                      (gint)(search->stack->len - first), sizeof(Step), compare_steps, NULL);
}

bool directed_search(Walk *walk, const Aim *aim) {
    g_autoptr(GArray) stack = g_array_sized_new(false, false, sizeof(Step), 1);
    g_autoptr(GArray) arrivals = g_array_new(false, false, sizeof(Arrival));
    Search search = {walk, aim, .stack = stack, .is_exhaustive = true};
    measure(&search);
    for (const Branch *at = aim->hint; at; at = at->earlier)
        if (!at->depth && at->kind != BRANCH_OUTCOME)
            index_map_put(&search.hints, (uintptr_t)at->span,
                          index_map_get(&search.hints, (uintptr_t)at->span) | 1U << at->kind);
    enter_loops(walk, NULL);
    g_array_append_val(stack, ((Step){{frame_enter(walk), 0}, .leg = LEG_CAUSE}));
    bool is_done = false;
    while (stack->len && !is_done && walk->steps < walk->budget) {
        Step step = g_array_index(stack, Step, stack->len - 1);
        g_array_set_size(stack, stack->len - 1);
        if (!is_new(&search, &step)) {
            state_discard(&walk->states, step.at.state);
            continue;
        }
        guint known = walk->candidates->len;
        g_array_set_size(arrivals, 0);
        walk->replay->jump = step.jump;
        explore_block(walk, step.at, arrivals);
        if (walk->candidates->len != known ||
            walk->flow.nodes[step.at.position].block->exit == EXIT_RETURN)
            is_done = aim->is_done(walk, aim->context);
        push_all(&search, &step, arrivals);
    }
    for (guint i = 0; i < stack->len; i++)
        state_discard(&walk->states, g_array_index(stack, Step, i).at.state);
    enter_loops(walk, NULL);
    walk->replay->jump = NULL;
    index_map_clear(&search.seen);
    index_map_clear(&search.hints);
    return search.is_exhaustive && walk->steps < walk->budget;
}
