/* Each caller is followed along its edges from the call, knowing only the result and the constants
 * that it assigns. It must be the failure that ends the process, or else a program that is one call
 * from `main` would have minor leaks alone. */
#include "infer/confirm/process_end.h"

#include "infer/domain/path_condition.h"
#include "infer/domain/places.h"

enum { MOST_KNOWN = 8, MOST_BLOCKS = 200, MOST_CALLERS = 6, MOST_WORK = 2 };

typedef struct {
    const Knowledge *knowledge;
    const Routine *routine;
    const Text *text;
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

static bool is_work(const Entity *callee) {
    return !callee || (callee->body && !is_named_like_release(callee->name) &&
                       !unit_type(callee->module->unit, callee->symbol->type)->is_variadic);
}

static bool callers_end(Descent descent, Range result);

static bool runs_to_end(Descent descent, const Block *block, const Statement *from) {
    const Text *text = descent.text;
    if (!*descent.blocks_left)
        return false;
    --*descent.blocks_left;
    const Statement *first = &text->unit->statements[block->statements.first];
    for (const Statement *at = from ? from : first; at < first + block->statements.count; at++) {
        const Entity *callee = called_entity(text->module, at);
        if (callee && never_returns(descent.knowledge, callee))
            return descent.was_decided;
        if (at->kind == STATEMENT_CALL && is_work(callee) && ++descent.work > MOST_WORK)
            return false;
        learn(&descent, at->target,
              at->kind <= STATEMENT_CONVERT ? range_at(&descent, &at->a) : RANGE_ANY);
    }
    if (block->exit == EXIT_RETURN) {
        Range result = RANGE_ANY;
        for (uint32_t i = 0; i < descent.count; i++)
            result = descent.locals[i] == RESULT_LOCAL ? descent.ranges[i] : result;
        return function_is_main(text->function) ? descent.was_decided
                                                : callers_end(descent, result);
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

static bool callers_end(Descent descent, Range result) {
    const Routine *callee = descent.routine;
    knowledge_consult(descent.knowledge, DEPENDS_ON_CALLERS, callee->number);
    if (!callee->caller_count || descent.depth++ == MOST_CALLERS)
        return false;
    for (uint32_t i = 0; i < callee->caller_count; i++) {
        descent.routine = callee->callers[i];
        if (!descent.routine->function) {
            if (!callers_end(descent, result))
                return false;
            continue;
        }
        const Text *text = descent.text =
            knowledge_text(descent.knowledge, descent.routine->function);
        for (const Statement *call = text->first; call < text->end; call++) {
            if (call->kind != STATEMENT_CALL ||
                calls_callee(descent.knowledge->graph, text->module, call) != callee)
                continue;
            descent.count = 0;
            learn(&descent, call->target, result);
            if (!runs_to_end(descent, text->blocks[call - text->first], call + 1))
                return false;
        }
    }
    return true;
}

bool process_ends_after(Walk *walk, const Candidate *candidate) {
    if (candidate->node->is_in_loop)
        return false;
    if (function_is_main(walk->function))
        return true;
    const Cell *result = candidate->statement ? NULL : frame_result(walk, candidate->state);
    uint32_t blocks_left = MOST_BLOCKS;
    /* A stale pointer does no harm when nothing runs after it, whatever the result. */
    bool is_stale = candidate->kind == CANDIDATE_STALE_PLACE;
    return (result || is_stale) &&
           callers_end((Descent){walk->knowledge, walk->routine, .was_decided = is_stale,
                                 .blocks_left = &blocks_left},
                       result ? range_of(candidate->state, result->value) : RANGE_ANY);
}
