#include "infer/confirm/process_end.h"

#include "infer/domain/path_condition.h"
#include "infer/domain/places.h"
#include "ownership/rules.h"

/* Each caller is followed along its edges from the call, knowing only the result and the constants
 * that it assigns. No way may lead to that call again, or through much other work. */
enum { MOST_KNOWN = 8, MOST_BLOCKS = 3000, MOST_CALLERS = 8, MOST_WORK = 3, NEAR_MAIN = 2 };

/* In a smaller program everything is a call or two from `main`, so there it must be a failure
 * that ends the process. */
enum { FEWEST_ROUTINES = 60 };

typedef struct Descent {
    const Knowledge *knowledge;
    const struct Descent *callee; /* the one that returned to this */
    const Routine *routine;
    const Text *text;
    const Block *start;
    bool *is_seen; /* by block */
    uint32_t locals[MOST_KNOWN], count;
    Range ranges[MOST_KNOWN];
    uint32_t depth, work; /* callers gone up, and calls passed that are no clean-up */
    bool was_decided;     /* by a test of the result */
    uint32_t *blocks_left;
} Descent;

static Range range_at(const Descent *descent, const Operand *value) {
    if (value->kind == OPERAND_INTEGER)
        return range_between(value->integer, value->integer);
    const Place *place =
        value->kind == OPERAND_PLACE ? text_place(descent->text, value->place) : NULL;
    for (uint32_t i = 0; place && place->kind == PLACE_LOCAL && i < descent->count; i++)
        if (descent->locals[i] == place->local.index)
            return descent->ranges[i];
    return RANGE_ANY;
}

static void learn(Descent *descent, PlaceId target, Range range) {
    const Place *place = text_place(descent->text, target);
    if (!target.index || place->kind != PLACE_LOCAL)
        return;
    uint32_t i = 0;
    while (i < descent->count && descent->locals[i] != place->local.index)
        i++;
    if (i == MOST_KNOWN || (i == descent->count && range_is_any(range)))
        return;
    descent->count = MAX(descent->count, i + 1);
    descent->locals[i] = place->local.index;
    descent->ranges[i] = range;
}

static bool never_returns(const Knowledge *knowledge, const Entity *function) {
    const Model *model = knowledge->model_of[function->number];
    const Routine *routine = knowledge->graph->by_entity[function->number];
    const Summary *summary = routine ? knowledge->summaries[routine->number][PASSES - 1] : NULL;
    return function->is_noreturn || (model && model->never) ||
           (summary && !summary->outcome_count && !summary->is_cautious);
}

static bool is_work(const Knowledge *knowledge, const Entity *callee) {
    enum { FEW_CALLEES = 3 };
    const Routine *routine = callee ? knowledge->graph->by_entity[callee->number] : NULL;
    return !callee || (routine && routine->callee_count > FEW_CALLEES &&
                       !is_named_like_finaliser(callee->name) &&
                       !unit_type(callee->module->unit, callee->symbol->type)->is_variadic);
}

static bool is_end(const Descent *descent) {
    return descent->was_decided || (descent->knowledge->graph->routine_count >= FEWEST_ROUTINES &&
                                    rule_is_on(RULE_COMMAND_ENDS));
}

static bool callers_end(const Descent *inner, Range result);

static bool runs_to_end(Descent descent, const Block *block, const Statement *from) {
    const Text *text = descent.text;
    bool *is_seen = &descent.is_seen[text_block_number(text, block)];
    if (!*descent.blocks_left || (!from && block == descent.start))
        return false;
    if (*is_seen)
        return true;
    *is_seen = true;
    --*descent.blocks_left;
    const Statement *first = &text->unit->statements[block->statements.first];
    for (const Statement *at = from ? from : first; at < first + block->statements.count; at++) {
        const Entity *callee = called_entity(text->module, at);
        if (callee && never_returns(descent.knowledge, callee))
            return is_end(&descent);
        if (at->kind == STATEMENT_CALL &&
            !(function_is_main(text->function) && descent.depth <= NEAR_MAIN) &&
            is_work(descent.knowledge, callee) && ++descent.work > MOST_WORK)
            return false;
        learn(&descent, at->target,
              at->kind <= STATEMENT_CONVERT ? range_at(&descent, &at->a) : RANGE_ANY);
    }
    if (block->exit == EXIT_RETURN) {
        Range result = RANGE_ANY;
        for (uint32_t i = 0; i < descent.count; i++)
            result = descent.locals[i] == RESULT_LOCAL ? descent.ranges[i] : result;
        return function_is_main(text->function) ? is_end(&descent) : callers_end(&descent, result);
    }
    Range a = range_at(&descent, &block->a), b = range_at(&descent, &block->b);
    bool is_open[2] = {true, true};
    for (int i = 0; block->exit == EXIT_BRANCH && i < 2; i++)
        is_open[i] = range_overlaps(
            a, range_satisfying(i ? operator_negated(block->operation) : block->operation, b));
    descent.was_decided |= !is_open[0] || !is_open[1];
    for (uint32_t i = 0; i < block_successor_count(block); i++)
        if ((i > 1 || is_open[i]) &&
            !runs_to_end(descent,
                         body_block(text->unit, text->body, block_successor(text->unit, block, i)),
                         NULL))
            return false;
    return true;
}

static bool ends_from(Descent descent, const Block *block, const Statement *from) {
    g_autofree bool *is_seen = descent.is_seen = g_new0(bool, descent.text->body->blocks.count);
    descent.start = block;
    return runs_to_end(descent, block, from);
}

static bool is_returning(const Descent *descent, const Routine *routine) {
    while (descent && descent->routine != routine)
        descent = descent->callee;
    return descent;
}

/* A library's function has callers that we do not see, besides the tools that come with it. */
static bool may_be_exported(const CallGraph *graph, const Routine *routine) {
    if (graph->is_closed || !routine->function || routine->function->symbol->is_internal)
        return false;
    for (uint32_t i = 0; i < routine->caller_count; i++)
        if (routine->callers[i]->function &&
            routine->callers[i]->function->module != routine->function->module)
            return true;
    return false;
}

static bool is_never_called(const Knowledge *knowledge, const Routine *routine) {
    knowledge_consult(knowledge, DEPENDS_ON_CALLERS, routine->number);
    return knowledge->graph->is_closed && routine->function && !routine->caller_count &&
           !routine->is_address_taken && !function_is_main(routine->function);
}

static bool callers_end(const Descent *inner, Range result) {
    const CallGraph *graph = inner->knowledge->graph;
    const Routine *callee = inner->routine;
    knowledge_consult(inner->knowledge, DEPENDS_ON_CALLERS, callee->number);
    if (!callee->caller_count || inner->depth == MOST_CALLERS || may_be_exported(graph, callee))
        return false;
    Descent descent = *inner;
    descent.callee = inner;
    descent.depth++;
    uint32_t unused = 0;
    for (uint32_t i = 0; i < callee->caller_count; i++) {
        descent.routine = callee->callers[i];
        if (is_never_called(inner->knowledge, descent.routine) && ++unused < callee->caller_count)
            continue;
        /* A failure that goes up through a recursion ends where the outermost call does. */
        if (is_returning(inner, descent.routine) && result.low == result.high)
            continue;
        if (!descent.routine->function) {
            if (!callers_end(&descent, result))
                return false;
            continue;
        }
        const Text *text = descent.text =
            knowledge_text(descent.knowledge, descent.routine->function);
        for (const Statement *call = text->first; call < text->end; call++) {
            if (call->kind != STATEMENT_CALL || calls_callee(graph, text->module, call) != callee)
                continue;
            descent.count = 0;
            learn(&descent, call->target, result);
            if (!ends_from(descent, text->blocks[call - text->first], call + 1))
                return false;
        }
    }
    return true;
}

/* Such a loop has no more turns than the command line has words. */
static bool is_in_option_loop(const Walk *walk, const Node *node) {
    const Node *head = walk->flow.nodes;
    while (head->loop_end <= node - walk->flow.nodes)
        head++;
    for (const Node *at = head; at <= node; at++) {
        const Statement *first = &walk->unit->statements[at->block->statements.first];
        for (const Statement *call = first; call < first + at->block->statements.count; call++)
            if (called_entity(walk->module, call) &&
                strstr(called_entity(walk->module, call)->name, "getopt"))
                return true;
    }
    return false;
}

bool process_ends_after(Walk *walk, const Candidate *candidate) {
    if (candidate->node->is_in_loop)
        return is_in_option_loop(walk, candidate->node) && rule_is_on(RULE_OPTION_LOOP);
    if (function_is_main(walk->function))
        return true;
    uint32_t blocks_left = MOST_BLOCKS;
    /* A stale pointer does no harm when nothing runs after it, whatever the result. */
    Descent descent = {walk->knowledge,
                       NULL,
                       walk->routine,
                       knowledge_text(walk->knowledge, walk->function),
                       .was_decided = candidate->kind == CANDIDATE_STALE_PLACE,
                       .blocks_left = &blocks_left};
    if (candidate->statement)
        return ends_from(descent, candidate->node->block, candidate->statement + 1);
    const Cell *result = frame_result(walk, candidate->state);
    return callers_end(&descent, result ? range_of(candidate->state, result->value) : RANGE_ANY);
}
