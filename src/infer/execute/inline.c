#include "infer/execute/inline.h"

#include "infer/domain/memory.h"
#include "infer/domain/places.h"
#include "infer/execute/explore.h"

/* In steps of the callee's own walk. */
enum { DEAREST_CALLEE = 3000, DEAREST_PREDICATE = 60, LOCALS_PER_FRAME = 1 << 24 };

/* No function is inlined into itself, so each needs only one. */
typedef struct {
    Flow flow;
    const Term **locals;
    int64_t first_local;
} Frame;

/* What a summary says of counts and handles is more than the code does: it knows who shares. The
 * count of a new object, and a step up, are no more than that. */
static bool speaks_of_counts(const Summary *summary) {
    for (uint32_t i = 0; i < summary->outcome_count; i++)
        EACH(const Holding, holding, summary->outcomes[i].state.holdings)
            if (holding->references < 0 || holding->flags & (HELD_HANDLE | HELD_DROPPED) ||
                (holding->flags & HELD_REFERENCE && !family_is_counted(holding->object->detail)) ||
                (holding->references && holding->flags & HELD_ESCAPED))
                return true;
    return false;
}

static bool is_running(const Walk *walk, const Entity *function) {
    for (const Caller *caller = walk->caller; caller; caller = caller->outer)
        if (caller->function == function)
            return true;
    return walk->function == function;
}

static bool is_in_question(const Walk *walk, const State *state, const Term *object) {
    const Span *origin = walk->replay->origin;
    return object->kind == TERM_FRESH
               ? !origin || (object->origin && object->origin->span == origin)
               : state_flags(state, object) & (HELD_RELEASED | HELD_DETACHED | HELD_FILLED);
}

/* Does an argument point to the object in question, or to what holds it? */
static bool is_given_object(const Walk *walk, const State *state, const Call *call) {
    for (uint32_t i = 0; i < call->count; i++) {
        const Term *object = call->arguments[i].value->root;
        if (is_in_question(walk, state, object))
            return true;
        EACH(const Cell, cell, state->cells)
            if (term_outermost(cell->base) == object &&
                is_in_question(walk, state, cell->value->root))
                return true;
    }
    return false;
}

/* Has the callee turned out to keep the object on all its paths, whatever its summary says? */
static bool has_kept_object(const Walk *walk, const State *states) {
    bool is_kept = false;
    for (const State *state = states; state && walk->replay->origin; state = state->next) {
        EACH(const Holding, holding, state->holdings) {
            if (holding->object->kind != TERM_FRESH ||
                !is_in_question(walk, state, holding->object))
                continue;
            if (!(holding->flags & HELD_ESCAPED) || holding->cause != ENDING_STORED_AWAY)
                return false;
            is_kept = true;
        }
    }
    return is_kept;
}

static bool has_handles(const Walk *walk, const Entity *function) {
    const Body *body = function->body;
    for (uint32_t i = 0; i < FIRST_PARAMETER + body->parameter_count; i++)
        if (usage_handle(walk->knowledge->usage, function->module,
                         body_local(function->module->unit, body, (LocalId){i})->type))
            return true;
    return false;
}

bool should_inline(const Walk *walk, const State *state, const Call *call, const Routine *callee) {
    const Entity *function = callee->function;
    if (!walk->replay || !function)
        return false;
    const Summary *summary = walk_summary_of(walk, callee);
    uint32_t cost = walk->knowledge->costs[callee->number];
    /* A summary merges the ways in which a predicate says no, so even a shallow replay runs it. */
    bool is_predicate = cost <= DEAREST_PREDICATE && call->target.base && summary->is_pure;
    if ((walk->caller ? walk->caller->depth : 0) >= MAX(walk->replay->depth, is_predicate * 2U))
        return false;
    bool is_wanted = index_map_get(&walk->replay->wanted, (uintptr_t)function);
    if (summary->is_cautious || (cost > DEAREST_CALLEE && !is_wanted) ||
        walk->steps + cost > walk->budget / 2 || function->body->parameter_count != call->count ||
        call->signature->is_variadic || is_running(walk, function) ||
        (speaks_of_counts(summary) && !is_wanted) || has_handles(walk, function))
        return false;
    return is_wanted || index_map_get(&walk->replay->wanted, (uintptr_t)walk->span) ||
           is_predicate || is_given_object(walk, state, call);
}

static const Frame *frame_of(Walk *walk, const Entity *function) {
    Replay *replay = walk->replay;
    uint32_t row = index_map_get(&replay->frames, function->number + 1);
    if (row)
        return replay->prepared->pdata[row - 1];
    Frame *frame = POOL_NEW(walk->pool, Frame, 1);
    flow_build(&frame->flow, walk->pool, function->module->unit, function->body);
    frame->locals = POOL_NEW(walk->pool, const Term *, function->body->locals.count);
    frame->first_local = ((int64_t)function->number + 1) * LOCALS_PER_FRAME;
    g_ptr_array_add(replay->prepared, frame);
    index_map_put(&replay->frames, function->number + 1, replay->prepared->len);
    return frame;
}

static void switch_to(Walk *walk, const Entity *function, const Frame *frame) {
    walk->function = function;
    walk->module = function->module;
    walk->unit = function->module->unit;
    walk->body = function->body;
    walk->flow = frame->flow;
    walk->locals = frame->locals;
    walk->first_local = frame->first_local;
}

static Address local_address(Walk *walk, uint32_t local) {
    const Type *type = walk_type(walk, walk_declaration(walk, local)->type);
    return (Address){walk_local(walk, local), 0, type_bits(type), 0};
}

static void pass_arguments(Walk *walk, State *state, const Call *call) {
    for (uint32_t i = 0; i < call->count; i++) {
        TypeId type = walk_declaration(walk, FIRST_PARAMETER + i)->type;
        Address local = local_address(walk, FIRST_PARAMETER + i);
        const Term *value = call->arguments[i].value;
        if (call->arguments[i].is_record)
            copy_memory(walk, state, local, address_at(walk, value, local.bits, 0), walk->module,
                        walk_type(walk, type));
        else
            store(walk, state, local, value, STEP_NONE);
    }
}

static void take_result(Walk *walk, State *state, const Call *call, Address result) {
    const Cell *cell = state_cell(state, result.base, 0);
    if (call->returns_record && call->target.base)
        copy_memory(walk, state, call->target, result, walk->module, call->result_type);
    else if (call->target.base)
        call_return(walk, state, call, cell ? cell->value : call_any_result(walk));
    erase_object(state, result.base);
}

State *call_inline(Walk *walk, State *state, const Call *call, const Routine *callee) {
    Caller here = {walk->caller,
                   walk->function,
                   walk->span,
                   callee->function->name,
                   walk->statement,
                   walk->node,
                   walk->caller ? walk->caller->depth + 1 : 1};
    Frame ours = {walk->flow, walk->locals, walk->first_local};
    knowledge_consult(walk->knowledge, DEPENDS_ON_BODY, callee->number);
    Exit *our_exits = g_steal_pointer(&walk->exits);
    walk->caller = pool_copy(walk->pool, &here, sizeof here);
    switch_to(walk, callee->function, frame_of(walk, callee->function));
    walk_move_to(walk, NULL, &callee->function->symbol->span);
    pass_arguments(walk, state, call);
    Address result = local_address(walk, RESULT_LOCAL);
    explore(walk, state);

    switch_to(walk, here.function, &ours);
    walk->caller = here.outer;
    walk->node = here.node;
    walk_move_to(walk, here.statement, here.span);
    walk->callee = here.callee;
    State *returned = NULL;
    for (const Exit *exit = walk->exits; exit; exit = exit->next) {
        take_result(walk, exit->state, call, result);
        exit->state->next = returned;
        returned = exit->state;
    }
    walk->exits = our_exits;
    walk->replay->has_objection |= !walk->caller && has_kept_object(walk, returned);
    return returned;
}
