#include "infer/execute/explore.h"

#include "infer/domain/candidates.h"
#include "infer/domain/collect.h"
#include "infer/domain/memory.h"
#include "infer/domain/order.h"
#include "infer/domain/path_condition.h"
#include "infer/domain/paths.h"
#include "infer/domain/places.h"
#include "infer/execute/execute.h"
#include "infer/execute/frame.h"
#include "infer/execute/loops.h"
#include "ownership/rules.h"

enum {
    BASE_BUDGET = 200000,
    BUDGET_PER_STATEMENT = 200,
    DEEPEST_TWO_TURNS = 3, /* loops nested deeper get one */
    DEEPEST_LOOP = 200,
    NARROWEST_REPLAY = 2,
    LONGEST_LOOP_TEST = 4, /* in blocks */
    LARGE_STATE = 256,     /* in items */
    COLLECT_EVERY =
        61, /* statements or blocks; a prime, which no repeated pattern keeps step with */
    PLENTY_OF_BYTES = 48 << 20,
    MOST_BYTES = 512 << 20,
};

typedef struct {
    Walk *walk;
    Paths *waiting;     /* by position */
    uint32_t *swept_at; /* by position: the start of the loop that last swept the states there */
    GArray *arrivals;   /* the positions that got a state while a loop ran */
    GArray *sink;       /* Arrival; when it is set, one block is run, and its successors are not */
} Explorer;

/* The more of the budget is gone, the fewer paths are kept apart. */
static Limits limits(const Explorer *explorer) {
    const Walk *walk = explorer->walk;
    if (walk->replay) {
        uint32_t width = walk->steps < walk->budget / 2 ? walk->replay->width : NARROWEST_REPLAY;
        return (Limits){width, width + width / 2};
    }
    uint64_t steps =
        walk->stage == STAGE_SUMMARY && !walk->pass && routine_is_sketched(walk->routine)
            ? UINT64_MAX
            : walk->steps;
    return steps < walk->budget / 16  ? (Limits){4, 12}
           : steps < walk->budget / 5 ? (Limits){2, 6}
                                      : (Limits){1, 2};
}

/* Joins collect garbage, but a long run of statements or of early returns has none. */
static bool is_due_for_collection(const State *state, uint32_t index) {
    return state_size(state) >= LARGE_STATE && index % COLLECT_EVERY == 0;
}

/* A state waits at each label, so a long ladder of them would take quadratic memory. Returns
 * whether the path goes on: a replay must keep it exact, or else drop it. */
static bool make_affordable(Walk *walk, State *state, uint32_t position) {
    if (walk->states.taken < PLENTY_OF_BYTES || state_size(state) < LARGE_STATE)
        return true;
    collect_garbage(walk, state, position);
    if (state_size(state) < LARGE_STATE)
        return true;
    if (walk->states.taken > MOST_BYTES)
        walk->steps = walk->budget;
    if (walk->replay)
        walk->replay->is_partial = true;
    else
        collect_oldest(walk, state);
    return !walk->replay;
}

static void send(Explorer *explorer, State *state, BlockId block) {
    Walk *walk = explorer->walk;
    uint32_t position = walk->flow.positions[block.index],
             here = (uint32_t)(walk->node - walk->flow.nodes);
    const Node *node = &walk->flow.nodes[position];
    if (position <= here && node->loop_end <= here) {
        walk->has_dropped_paths = true;
        state_discard(&walk->states, state);
        return;
    }
    if (state->may_have_lost)
        collect_leaks(walk, state);
    if (!node->is_join && is_due_for_collection(state, position))
        collect_garbage(walk, state, position);
    if (!make_affordable(walk, state, position)) {
        state_discard(&walk->states, state);
        return;
    }
    if (explorer->sink) {
        g_array_append_val(explorer->sink, ((Arrival){state, position}));
        return;
    }
    Paths *paths = &explorer->waiting[position];
    if (walk->loop_depth && !paths->first)
        g_array_append_val(explorer->arrivals, position);
    state->arrived_at = walk->stamp;
    if (node->is_join) {
        collect_garbage(walk, state, position);
        paths_add(walk, paths, state, limits(explorer));
        return;
    }
    State **link = &paths->first;
    while (*link)
        link = &(*link)->next;
    state->next = NULL;
    *link = state;
    paths->count++;
}

static void take(Explorer *explorer, State *state, BlockId block, Branch turn) {
    Walk *walk = explorer->walk;
    if (walk->replay && turn.kind >= BRANCH_CASE)
        state->needs |=
            needs_unseen_value(walk, state, evaluate(walk, state, &walk->node->block->a))
                ? NEEDS_UNSEEN_VALUE
                : 0;
    turn.earlier = state->trail;
    turn.stamp = walk->stamp;
    turn.from = walk->node;
    turn.function = walk->function;
    turn.leads_to = &walk->flow.nodes[walk->flow.positions[block.index]];
    turn.depth = walk->caller ? walk->caller->depth : 0;
    turn.leaves_loop =
        walk->node->loop_end && walk->flow.positions[block.index] >= walk->node->loop_end;
    if (walk->stage != STAGE_SUMMARY)
        state->trail = pool_copy(walk->pool, &turn, sizeof turn);
    send(explorer, state, block);
}

/* `SIZE_MAX`, or that less or divided by something. */
static bool is_size_limit(const Term *term) {
    if (term->kind == TERM_BINARY)
        return (term->detail == OPERATOR_SUBTRACT || term->detail == OPERATOR_DIVIDE) &&
               is_size_limit(term->a);
    return term->kind == TERM_CONSTANT &&
           ((term->number < 0 && term->number >= INT16_MIN) || term->number >= INT32_MAX / 2);
}

/* Terms have no sign, so an unsigned comparison is exact only when neither side can be negative. */
static bool assume_compared(Walk *walk, State *state, const Block *block, Operator operation,
                            const Term *a, const Term *b) {
    const Type *type = walk_type(walk, block->a.type);
    if (type->kind == TYPE_FLOAT)
        return true;
    /* A descriptor in an unsigned variable. */
    if (a->kind == TERM_FRESH && !a->is_pointer && operation <= OPERATOR_NOT_EQUAL &&
        b->kind == TERM_CONSTANT && b->number == UINT32_MAX)
        b = term_constant(&walk->terms, -1);
    if (block->a.kind == OPERAND_PLACE &&
        walk_type(walk, unit_place(walk->unit, block->a.place)->type)->kind == TYPE_BOOL &&
        !a->is_pointer && !assume_range(walk, state, a, range_between(0, 1)))
        return false;
    if (type->kind <= TYPE_INTEGER && !type->is_signed && operation > OPERATOR_NOT_EQUAL) {
        if (b->kind == TERM_CONSTANT && b->number < 0 && operation >= OPERATOR_GREATER)
            return assume(walk, state, OPERATOR_LESS, a, walk->terms.zero) &&
                   assume(walk, state, operation, a, b);
        if (range_of(state, a).high < 0 || range_of(state, b).high < 0 ||
            (a->kind == TERM_BINARY && is_size_limit(a)) ||
            (b->kind == TERM_BINARY && is_size_limit(b)))
            return true;
        for (const Term *side = a; side; side = side == a && a != b ? b : NULL)
            if (side->kind != TERM_PLUS && side->kind != TERM_FRESH &&
                !assume_range(walk, state, side, range_between(0, INT64_MAX)))
                return false;
    }
    return assume(walk, state, operation, a, b);
}

static bool tests_parameter(const Walk *walk, const Block *block) {
    const Text *text = knowledge_text(walk->knowledge, walk->function);
    uint32_t variable = text_variable(text, &block->a);
    return variable - FIRST_PARAMETER < walk->body->parameter_count &&
           !text->last_assignment[variable];
}

/* A call that has succeeded has made what it makes. */
static void note_success(const Walk *walk, State *state, const Block *block, const Term *status) {
    const Statement *first = &walk->unit->statements[block->statements.first];
    Range range = range_of(state, status);
    if (status->is_pointer || status->has_fresh || range.low || !rule_is_on(RULE_SUCCESS_MAKES))
        return;
    EACH(Holding, holding, state->holdings) {
        const Site *origin = holding->flags & HELD_MAYBE_ABSENT ? holding->object->origin : NULL;
        for (const Statement *call = first; origin && call < first + block->statements.count;
             call++)
            if (origin->span == &call->span && walk_belief_at(walk, call)->success == SUCCESS_ZERO)
                holding->flags &= ~HELD_MAYBE_ABSENT;
    }
}

/* A size that is too large to compute is one that no memory would hold. */
static bool finds_overflow(const Walk *walk, const Block *block, Operator operation, const Term *a,
                           const Term *b) {
    if (operation <= OPERATOR_NOT_EQUAL || a->is_pointer || !rule_is_on(RULE_SIZE_OVERFLOW))
        return false;
    const Type *type = walk_type(walk, block->a.type);
    const Term *limit = operation >= OPERATOR_GREATER ? b : a;
    return type->kind == TYPE_INTEGER && !type->is_signed && type->size == sizeof(size_t) &&
           (limit == a ? b : a)->kind != TERM_CONSTANT && is_size_limit(limit);
}

/* `if (status) { free(p); RETURN_IF_NEGATIVE(status); }` knows of no failure above zero. */
static bool finds_positive_status(const Walk *walk, const State *state, const Block *block,
                                  Operator operation, const Term *a, const Term *b) {
    if (!walk->replay || !block->span.in_macro || operation != OPERATOR_GREATER_EQUAL ||
        b != walk->terms.zero || a->kind != TERM_UNKNOWN || a->detail)
        return false;
    Range range = range_of(state, a);
    return range.low < 0 && range.high > 0 && !range_has(range, 0) &&
           rule_is_on(RULE_POSITIVE_STATUS);
}

static bool assume_branch(Walk *walk, State *state, const Block *block, Operator operation,
                          const Term *a, const Term *b) {
    bool finds_null = walk->caller && operation == OPERATOR_EQUAL && b == walk->terms.zero &&
                      is_open_pointer(state, a) && tests_parameter(walk, block);
    state->needs |=
        finds_positive_status(walk, state, block, operation, a, b) ? NEEDS_POSITIVE_STATUS : 0;
    state->needs |= finds_null ? NEEDS_NULL_ARGUMENT : 0;
    state->lacks_memory |= finds_overflow(walk, block, operation, a, b);
    if (state->is_impossible || !assume_compared(walk, state, block, operation, a, b))
        return false;
    if (!walk->replay)
        return true;
    note_success(walk, state, block, a);
    state->needs |= needs_unseen_value(walk, state, a) ? NEEDS_UNSEEN_VALUE : 0;
    return b->kind == TERM_CONSTANT || !order_is_circular(state, a);
}

static Branch branch_if_true(const Walk *walk, const State *state, const Block *block,
                             const Term *a, const Term *b) {
    Branch turn = {.span = &block->span, .kind = block->is_negated ? BRANCH_FALSE : BRANCH_TRUE};
    if (b->kind != TERM_CONSTANT || block->operation > OPERATOR_NOT_EQUAL)
        return turn;
    const Place *place =
        block->a.kind == OPERAND_PLACE ? unit_place(walk->unit, block->a.place) : NULL;
    const Cell *cell = place && place->kind == PLACE_LOCAL && walk->locals[place->local.index] &&
                               walk_declaration(walk, place->local.index)->name.index
                           ? state_cell(state, walk->locals[place->local.index], 0)
                           : NULL;
    turn.tested = cell ? cell->base : a;
    turn.written_at = cell ? cell->written_at : 0;
    turn.constant = b->number;
    turn.was_equal = block->operation == OPERATOR_EQUAL;
    turn.tests_pointer = a->is_pointer || walk_type(walk, block->a.type)->kind == TYPE_POINTER;
    return turn;
}

static const Term *found_empty(Walk *walk, const State *state, const Block *block,
                               const Term *value) {
    if (block->a.kind != OPERAND_PLACE || block->b.kind != OPERAND_INTEGER || block->b.integer)
        return NULL;
    const Place *place = unit_place(walk->unit, block->a.place);
    if (place->kind == PLACE_LOCAL || walk_type(walk, place->type)->kind != TYPE_INTEGER ||
        walk_type(walk, place->type)->size < sizeof(int) || value->kind == TERM_CONSTANT ||
        range_of(state, value).high > 0)
        return NULL;
    while (place->kind == PLACE_FIELD)
        place = unit_place(walk->unit, place->base);
    const Place *base = place->kind == PLACE_DEREF ? unit_place(walk->unit, place->base) : NULL;
    const Cell *pointer = base && base->kind == PLACE_LOCAL
                              ? state_cell(state, walk_local(walk, base->local.index), 0)
                              : NULL;
    if (pointer)
        return pointer->value->root;
    return place->kind == PLACE_LOCAL ? walk_local(walk, place->local.index)
           : value->kind == TERM_LOAD ? value->a
                                      : value;
}

static void branch(Explorer *explorer, State *state, const Block *block) {
    Walk *walk = explorer->walk;
    const Term *a = evaluate(walk, state, &block->a), *b = evaluate(walk, state, &block->b);
    Branch turn = branch_if_true(walk, state, block, a, b);
    State *other = state_copy(&walk->states, state);
    bool holds = assume_branch(walk, state, block, block->operation, a, b);
    bool fails = assume_branch(walk, other, block, operator_negated(block->operation), a, b);
    turn.empty_in = holds ? found_empty(walk, state, block, a) : NULL;
    if (holds)
        take(explorer, state, block->next, turn);
    else
        state_discard(&walk->states, state);
    turn.was_equal = !turn.was_equal;
    turn.kind = block->is_negated ? BRANCH_TRUE : BRANCH_FALSE;
    turn.empty_in = fails ? found_empty(walk, other, block, a) : NULL;
    if (fails)
        take(explorer, other, block->otherwise, turn);
    else
        state_discard(&walk->states, other);
}

static void choose_case(Explorer *explorer, State *state, const Block *block) {
    Walk *walk = explorer->walk;
    const Term *value = evaluate(walk, state, &block->a);
    Range known = range_of(state, value), rest = known;
    for (uint32_t i = 0; i < block->cases.count && !state->is_impossible; i++) {
        const Case *label = &walk->unit->cases[block->cases.first + i];
        Range range = range_between(label->low, label->high);
        if (block->a.kind == OPERAND_UNKNOWN)
            range = RANGE_ANY;
        else if (!range_overlaps(known, range))
            continue;
        else if (range_is_single(known))
            rest = range_between(1, 0);
        else if (!range_is_empty(rest))
            rest = range_meet(rest, (Range){INT64_MIN, INT64_MAX, range_small_members(range)});
        State *fork = state_copy(&walk->states, state);
        walk->steps++;
        if (assume_range(walk, fork, value, range))
            take(explorer, fork, label->block, (Branch){.span = &label->span, .kind = BRANCH_CASE});
        else
            state_discard(&walk->states, fork);
    }
    if (!state->is_impossible && assume_range(walk, state, value, rest))
        take(explorer, state, block->otherwise,
             (Branch){.span = &block->span, .kind = BRANCH_DEFAULT});
    else
        state_discard(&walk->states, state);
}

static void end_temporaries(Walk *walk, State *state, uint32_t statement) {
    const Flow *flow = &walk->flow;
    for (uint32_t local = flow->first_dying[statement - flow->statements.first]; local;
         local = flow->next_dying[local])
        if (walk->locals[local])
            erase(state, (Address){walk->locals[local], 0, WHOLE_OBJECT, 0});
}

static void run_statement(Explorer *explorer, Paths *paths, uint32_t index) {
    Walk *walk = explorer->walk;
    const Statement *statement = &walk->unit->statements[index];
    walk_move_to(walk, statement, &statement->span);
    State *before = paths->first, **link = &paths->first;
    uint32_t count_before = paths->count;
    paths->count = 0;
    while (before) {
        State *state = before;
        before = state->next;
        walk->steps++;
        for (State *after = execute(walk, state, statement), *next; after; after = next) {
            next = after->next;
            if (after->is_impossible) {
                state_discard(&walk->states, after);
                continue;
            }
            end_temporaries(walk, after, index);
            if (after->may_have_lost)
                collect_leaks(walk, after);
            if (is_due_for_collection(after, index - walk->flow.statements.first))
                collect_garbage(walk, after, NO_POSITION);
            *link = after;
            link = &after->next;
            paths->count++;
        }
    }
    *link = NULL;
    Limits most = limits(explorer);
    if (paths->count <= count_before || paths->count <= 2 * most.soft)
        return;
    /* The result of the call is not tested yet, so these may be a few more than at a join. */
    State *forks = paths->first;
    *paths = (Paths){0};
    for (State *next; forks; forks = next) {
        next = forks->next;
        paths_add(walk, paths, forks, (Limits){2 * most.soft, most.hard + most.soft});
    }
}

static void run_paths(Explorer *explorer, Paths paths, uint32_t position) {
    Walk *walk = explorer->walk;
    walk->node = &walk->flow.nodes[position];
    const Block *block = walk->node->block;
    for (uint32_t i = 0; i < block->statements.count && paths.first && walk->steps < walk->budget;
         i++)
        run_statement(explorer, &paths, block->statements.first + i);
    if (walk->steps >= walk->budget)
        return;
    walk_move_to(walk, NULL, &block->span);
    for (State *state = paths.first, *next; state; state = next) {
        next = state->next;
        walk->steps++;
        if (block->exit == EXIT_JUMP)
            send(explorer, state, block->next);
        else if (block->exit == EXIT_BRANCH)
            branch(explorer, state, block);
        else if (block->exit == EXIT_SWITCH)
            choose_case(explorer, state, block);
        else if (block->exit == EXIT_RETURN && !block->span.in_assertion) /* those do not fail */
            frame_leave(walk, state);
        else
            state_discard(&walk->states, state);
    }
}

static void run_block(Explorer *explorer, uint32_t position) {
    Paths paths = explorer->waiting[position];
    explorer->waiting[position] = (Paths){0};
    run_paths(explorer, paths, position);
}

void explore_block(Walk *walk, Arrival start, GArray *arrivals) {
    start.state->next = NULL;
    run_paths(&(Explorer){walk, .sink = arrivals}, (Paths){start.state, 1, false}, start.position);
}

static void run_loop(Explorer *explorer, uint32_t head);

static void run_range(Explorer *explorer, uint32_t from, uint32_t to) {
    const Flow *flow = &explorer->walk->flow;
    for (uint32_t position = from;
         position < to && explorer->walk->steps < explorer->walk->budget;) {
        if (flow->nodes[position].loop_end) {
            run_loop(explorer, position);
            position = flow->nodes[position].loop_end;
        } else {
            if (explorer->waiting[position].first)
                run_block(explorer, position);
            position++;
        }
    }
}

static bool assume_test(Walk *walk, State *state, const Block *block, bool verdict) {
    return assume_compared(walk, state, block,
                           verdict ? block->operation : operator_negated(block->operation),
                           evaluate(walk, state, &block->a), evaluate(walk, state, &block->b));
}

static bool is_plain(const Walk *walk, const Operand *value) {
    return value->kind == OPERAND_INTEGER ||
           (value->kind == OPERAND_PLACE &&
            unit_place(walk->unit, value->place)->kind == PLACE_LOCAL);
}

/* After the first turn of `for (i = 0; i < 2; i++)`, the answer is known until `i` is widened. */
static bool is_settled(Walk *walk, State *state, const Block *block, bool *verdict) {
    if (block->exit != EXIT_BRANCH || block->statements.count || !is_plain(walk, &block->a) ||
        !is_plain(walk, &block->b))
        return false;
    const Term *a = evaluate(walk, state, &block->a), *b = evaluate(walk, state, &block->b);
    if (a->kind != TERM_CONSTANT || b->kind != TERM_CONSTANT || a->number < 0 || b->number < 0)
        return false;
    *verdict = term_binary(&walk->terms, block->operation, a, b)->number;
    return true;
}

static void prepare_turn(Explorer *explorer, uint32_t head, bool is_first, bool is_last) {
    Walk *walk = explorer->walk;
    State *state = explorer->waiting[head].first;
    explorer->waiting[head] = (Paths){0};
    uint32_t since = walk->turn_stamp;
    walk->turn_stamp = ++walk->stamp;
    const Block *block = walk->flow.nodes[head].block;
    for (State *next; state; state = next) {
        next = state->next;
        bool verdict = false;
        if (is_first && walk->loop_depth == 1)
            mark_passed_over(state, since);
        bool is_sure = is_first && is_settled(walk, state, block, &verdict);
        widen(walk, state, since, is_last);
        if (is_sure)
            assume_test(walk, state, block, verdict);
        collect_garbage(walk, state, head);
        paths_add(walk, &explorer->waiting[head], state, limits(explorer));
    }
}

static bool has_left(const Explorer *explorer, guint first_arrival, uint32_t end) {
    for (guint i = first_arrival; i < explorer->arrivals->len; i++) {
        uint32_t position = g_array_index(explorer->arrivals, uint32_t, i);
        if (position >= end && explorer->walk->flow.nodes[position].can_return)
            return true;
    }
    return false;
}

static void sweep_exits(Explorer *explorer, uint32_t head, uint32_t started) {
    Walk *walk = explorer->walk;
    uint32_t end = walk->flow.nodes[head].loop_end;
    for (uint32_t position = head; position < end; position++) {
        const Block *block = walk->flow.nodes[position].block;
        for (uint32_t i = 0; i < block_successor_count(block); i++) {
            uint32_t next = walk->flow.positions[block_successor(walk->unit, block, i).index];
            if (next < end || explorer->swept_at[next] == started)
                continue;
            explorer->swept_at[next] = started;
            for (State *state = explorer->waiting[next].first; state; state = state->next) {
                if (state->arrived_at < started)
                    continue;
                apply_sweeps(walk, state, walk->sweeps);
                if (!walk->loop_depth)
                    unmark_passed_over(state);
            }
        }
    }
}

/* The first turn is exact, the second stands for any later one, and a last visit to the loop's test
 * lets that one leave. */
static void run_loop(Explorer *explorer, uint32_t head) {
    Walk *walk = explorer->walk;
    uint32_t end = walk->flow.nodes[head].loop_end, outer_turn = walk->turn_stamp;
    if (walk->loop_depth == DEEPEST_LOOP) {
        walk->steps = walk->budget;
        return;
    }
    uint32_t started = ++walk->stamp;
    if (!walk->loop_depth)
        walk->first_loop_term = walk->terms.count;
    guint first_arrival = explorer->arrivals->len;
    Sweep *outer_sweeps = walk->sweeps;
    walk->sweeps = NULL;
    walk->turn_stamp = started;
    int turns = ++walk->loop_depth <= DEEPEST_TWO_TURNS && limits(explorer).soft > 1 ? 2 : 1;
    for (int turn = 0; turn <= turns && (turn == 0 || explorer->waiting[head].first); turn++) {
        bool is_stuck = turn == turns && !has_left(explorer, first_arrival, end);
        if (turn)
            prepare_turn(explorer, head, turn == 1, is_stuck);
        if (explorer->waiting[head].first)
            run_block(explorer, head);
        uint32_t stop = turn < turns || is_stuck ? end : MIN(end, head + LONGEST_LOOP_TEST);
        for (uint32_t position = head + 1; position < stop && stop != end; position++)
            stop = walk->flow.nodes[position].loop_end ? position : stop;
        run_range(explorer, head + 1, stop);
    }
    for (uint32_t position = head; position < end; position++) {
        for (State *state = explorer->waiting[position].first, *next; state; state = next) {
            next = state->next;
            pending_confirm(state->pending);
            state_discard(&walk->states, state);
        }
        explorer->waiting[position] = (Paths){0};
    }
    if (!has_left(explorer, first_arrival, end) && walk->flow.nodes[head].can_return)
        walk->has_dropped_paths = true;
    walk->loop_depth--;
    Sweep *sweeps = walk->sweeps;
    sweep_exits(explorer, head, started);
    walk->sweeps = sweeps && walk->loop_depth ? sweeps : outer_sweeps;
    for (; sweeps && sweeps->earlier; sweeps = sweeps->earlier)
        continue;
    if (sweeps)
        sweeps->earlier = outer_sweeps;
    walk->turn_stamp = outer_turn;
}

uint64_t explore_budget(const Flow *flow) {
    return BASE_BUDGET + (uint64_t)BUDGET_PER_STATEMENT * (flow->statements.count + flow->count);
}

bool explore(Walk *walk, State *entry) {
    g_autoptr(GArray) arrivals = g_array_new(false, false, sizeof(uint32_t));
    Explorer explorer = {walk, POOL_NEW(walk->pool, Paths, walk->flow.count),
                         POOL_NEW(walk->pool, uint32_t, walk->flow.count), arrivals, NULL};
    entry->next = NULL;
    explorer.waiting[0] = (Paths){entry, 1, false};
    run_range(&explorer, 0, walk->flow.count);
    return walk->steps < walk->budget;
}
