#include "infer/execute/analyse.h"

#include "infer/checks/exits.h"
#include "infer/domain/memory.h"
#include "infer/domain/objects.h"
#include "infer/domain/places.h"
#include "infer/execute/dispatch.h"
#include "infer/execute/doubts.h"
#include "infer/execute/explore.h"
#include "infer/execute/frame.h"
#include "infer/summary/export.h"
#include "infer/summary/tokens.h"

static const Summary *cautious_summary(void) {
    static const SlotSet none;
    static const Summary cautious = {.disturbs = &none, .takes = &none, .is_cautious = true};
    return &cautious;
}

/* A hook that the project only ever sets to allocators is one, whatever its users may set. */
static bool is_allocator_hook(const Walk *walk, const TargetSet *targets) {
    for (uint32_t i = 0; i < targets->count; i++)
        if (walk->knowledge->model_of[targets->functions[i]->number])
            return true;
    return false;
}

/* What a parameter such as `char **` points to: all the targets mean the same by it. */
static bool is_output(const Walk *walk, const Cell *cell) {
    Rows parameters = walk_type(walk, walk->function->symbol->type)->members;
    if (cell->slot || cell->base->kind != TERM_PARAMETER || cell->base->number >= parameters.count)
        return false;
    const Type *type =
        walk_type(walk, walk->unit->fields[parameters.first + cell->base->number].type);
    return type->kind == TYPE_POINTER && walk_type(walk, type->target)->kind != TYPE_VOID;
}

/* Which callback goes with which data is not known, so what only some of them do to it is vague. */
static void blur_data(Walk *walk, State *state) {
    for (uint32_t i = 0; i < state->cells.count; i++)
        if (state->cells.at[i].base->is_input && !is_output(walk, &state->cells.at[i])) {
            forget_cell(walk, state, i);
            note_unlisted_write(walk, state, &state->cells.at[i]);
            state->cells.at[i].bits = 0;
        }
    KEEP_IF(Cell, cell, state->cells, cell->bits);
    KEEP_IF(Fill, fill, state->fills, !fill->base->is_input);
    EACH(Holding, holding, state->holdings)
        if (holding->object->kind == TERM_LOAD)
            *holding = (Holding){
                .object = holding->object,
                .flags = holding->flags & ~(HELD_USED | HELD_SURELY_USED) ? HELD_ESCAPED : 0};
    KEEP_IF(Fact, fact, state->facts, !fact->term->is_input || !fact->term->depth);
}

static void add_exits(Walk *walk, State *states) {
    for (State *next; states; states = next) {
        next = states->next;
        if (walk->routine->targets.count > 1)
            blur_data(walk, states);
        frame_leave(walk, states);
    }
}

/* A call through a pointer has the outcomes of all its targets. */
static void explore_choice(Walk *walk) {
    const Type *signature = walk_type(walk, walk->function->symbol->type);
    Actual *actuals = POOL_NEW(walk->pool, Actual, signature->members.count);
    for (uint32_t i = 0; i < signature->members.count; i++) {
        TypeId id = walk->unit->fields[signature->members.first + i].type;
        const Type *type = walk_type(walk, id);
        actuals[i] = (Actual){frame_parameter(walk, i),
                              type,
                              type->kind == TYPE_POINTER ? walk_type(walk, type->target) : NULL,
                              type_is_record(type) && !walk_handle(walk, id),
                              walk_handle(walk, id),
                              NULL};
        term_notes(actuals[i].value)->is_pointer = type->kind >= TYPE_POINTER;
    }
    const Type *result = walk_type(walk, signature->target);
    Call call = {.signature = signature,
                 .arguments = actuals,
                 .count = signature->members.count,
                 .result_type = result,
                 .returns_record = is_aggregate(walk, signature->target)};
    if (result->kind != TYPE_VOID) {
        call.whole_target = (Address){walk_local(walk, RESULT_LOCAL), 0, type_bits(result), 0};
        call.target = scalar_address(walk, call.whole_target, signature->target);
    }
    const TargetSet *targets = &walk->routine->targets;
    for (uint32_t i = 0; i < targets->count; i++) {
        walk_move_to(walk, NULL, &walk->function->symbol->span);
        call.callee = targets->functions[i];
        add_exits(walk, call_function(walk, state_new(&walk->states), &call));
    }
    call.callee = NULL;
    if (targets->is_open && !is_allocator_hook(walk, targets))
        add_exits(walk, call_unknown(walk, state_new(&walk->states), &call));
}

static bool is_handle_release(const Walk *walk) {
    const Usage *usage = walk->knowledge->usage;
    for (uint32_t i = 0; i < usage->release_count; i++)
        if (usage->releases[i] == walk->routine)
            return true;
    return false;
}

static const Summary *summarise(Walk *walk, Pool *lasting) {
    const Summary *by_pointer = NULL;
    bool is_release = is_handle_release(walk);
    if (is_release) {
        Exit *exits = walk->exits;
        walk->exits = NULL;
        for (const Exit *exit = exits; exit; exit = exit->next)
            walk->exits =
                pool_copy(walk->pool,
                          &(Exit){state_copy(&walk->states, exit->state), exit->span, walk->exits},
                          sizeof *exit);
        by_pointer = export_summary(walk, lasting);
        walk->exits = exits;
    }
    if (walk->knowledge->usage->release_count &&
        (is_release || !walk->knowledge->usage->serves_release[walk->routine->number]))
        handles_tidy_exits(walk);
    if (walk->body)
        siblings_compare_exits(walk);
    Summary *summary = export_summary(walk, lasting);
    summary->by_pointer = by_pointer;
    return summary;
}

Analysis analyse(const Knowledge *knowledge, const Routine *routine, unsigned pass, Pool *scratch,
                 Pool *lasting) {
    const Entity *function = routine->function ? routine->function : routine->targets.functions[0];
    Walk walk = {knowledge,
                 knowledge->program,
                 routine,
                 pass,
                 function,
                 function->module,
                 function->module->unit,
                 routine->function ? function->body : NULL,
                 scratch,
                 .states = {scratch, NULL}};
    terms_start(&walk.terms, scratch);
    walk.locals = POOL_NEW(scratch, const Term *, walk.body ? walk.body->locals.count : 1);
    Analysis analysis = {0};
    if (walk.body) {
        flow_build(&walk.flow, scratch, walk.unit, walk.body);
        analysis.is_over_budget = !explore(&walk);
    } else {
        explore_choice(&walk);
    }
    analysis.summary = analysis.is_over_budget ? cautious_summary() : summarise(&walk, lasting);
    doubts_dismiss(&walk);
    analysis.findings = describe_candidates(&walk, lasting);
    analysis.disposals = fields_keep(&walk, lasting);
    pool_reset(scratch);
    return analysis;
}
