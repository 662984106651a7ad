#include "infer/execute/analyse.h"

#include "infer/checks/exits.h"
#include "infer/domain/candidates.h"
#include "infer/domain/memory.h"
#include "infer/domain/objects.h"
#include "infer/domain/places.h"
#include "infer/execute/dispatch.h"
#include "infer/execute/explore.h"
#include "infer/execute/frame.h"
#include "infer/summary/export.h"
#include "infer/summary/tokens.h"
#include "ownership/rules.h"

static const Summary *cautious_summary(void) {
    static const SlotSet none;
    static const Summary cautious = {.disturbs = &none, .takes = &none, .is_cautious = true};
    return &cautious;
}

/* A hook that the project only ever sets to allocators is one, whatever its users may set. */
static const Effects *choice_effects(const Walk *walk) {
    return &walk->knowledge->effect_table->of_choice[walk->routine->number];
}

/* A hook that the project sets to allocators is one, whatever its users may set. */
static bool is_allocator_hook(const Walk *walk, const TargetSet *targets) {
    for (uint32_t i = 0; i < targets->count; i++)
        if (walk->knowledge->model_of[targets->functions[i]->number])
            return true;
    const Type *result = function_result_type(walk->function);
    return choice_effects(walk)->releases ||
           (choice_effects(walk)->may_allocate && result->kind == TYPE_POINTER &&
            walk_type(walk, result->target)->size <= 1);
}

/* An allocator that always fails, and its `free` that does nothing, are there until one is set up.
 */
static bool is_placeholder(const Walk *walk, const Entity *target) {
    const Effects *theirs = &walk->knowledge->effect_table->of_entity[target->number];
    return target->body && rule_is_on(RULE_PLACEHOLDER_HOOK) &&
           ((choice_effects(walk)->may_allocate && theirs->returns_null) ||
            (choice_effects(walk)->releases && !theirs->escapes &&
             target->body->blocks.count == 1 && !theirs->disposes));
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
    walk_blame(walk, ENDING_CALLBACK, NULL);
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
        if (is_placeholder(walk, targets->functions[i]))
            continue;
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

/* The checks that compare the returns with each other. */
static void check_exits(Walk *walk) {
    const Usage *usage = walk->knowledge->usage;
    if (usage->release_count &&
        (is_handle_release(walk) || !usage->serves_release[walk->routine->number]))
        handles_tidy_exits(walk);
    if (walk->body)
        siblings_compare_exits(walk);
}

static const Summary *summarise(Walk *walk, Pool *lasting) {
    const Summary *by_pointer = NULL;
    if (is_handle_release(walk)) {
        Exit *exits = walk->exits;
        walk->exits = NULL;
        for (const Exit *exit = exits; exit; exit = exit->next)
            walk->exits = pool_copy(walk->pool,
                                    &(Exit){state_copy(&walk->states, exit->state), exit->span,
                                            exit->node, walk->exits},
                                    sizeof *exit);
        by_pointer = export_summary(walk, lasting);
        walk->exits = exits;
    }
    check_exits(walk);
    Summary *summary = export_summary(walk, lasting);
    summary->by_pointer = by_pointer;
    return summary;
}

void walk_open(Walk *walk, const Knowledge *knowledge, const Routine *routine, Pool *scratch) {
    const Entity *function = routine->function ? routine->function : routine->targets.functions[0];
    *walk = (Walk){.knowledge = knowledge,
                   .program = knowledge->program,
                   .routine = routine,
                   .function = function,
                   .module = function->module,
                   .unit = function->module->unit,
                   .body = routine->function ? function->body : NULL,
                   .pool = scratch,
                   .states = {.pool = scratch},
                   .candidates = g_ptr_array_new(),
                   .observations = g_array_new(false, false, sizeof(Observation))};
    knowledge_consult(knowledge, DEPENDS_ON_BODY, routine->number);
    knowledge_consult(knowledge, DEPENDS_ON_CALLERS, routine->number);
    terms_start(&walk->terms, scratch);
    walk->locals = POOL_NEW(scratch, const Term *, walk->body ? walk->body->locals.count : 1);
    if (!walk->body)
        return;
    flow_build(&walk->flow, scratch, walk->unit, walk->body);
    walk->budget = explore_budget(&walk->flow);
}

void walk_close(Walk *walk) {
    g_ptr_array_unref(walk->candidates);
    g_array_unref(walk->observations);
    index_map_clear(&walk->known_candidates);
    index_map_clear(&walk->observed);
    pool_reset(walk->pool);
}

/* A path that the budget cut short is not known to end the process. */
static bool follow_paths(Walk *walk) {
    bool is_whole = explore(walk, frame_enter(walk));
    for (guint i = 0; !is_whole && i < walk->candidates->len; i++) {
        Candidate *candidate = walk->candidates->pdata[i];
        candidate->is_tentative &= candidate->lacks_memory;
    }
    return is_whole;
}

void walk_restart(Walk *walk) {
    g_assert(walk->body && walk->stage != STAGE_SUMMARY && !walk->caller);
    walk->steps = walk->states.taken = 0;
    walk->exits = NULL;
    walk->disturbs = walk->takes = walk->taken_by_callees = walk->rewritten = walk->forgotten =
        (SlotSet){0};
}

GPtrArray *walk_search(Walk *walk, bool *is_whole) {
    walk_restart(walk);
    *is_whole = follow_paths(walk);
    if (*is_whole)
        check_exits(walk);
    if (walk->stage == STAGE_SEARCH)
        walk->search_exits = walk->exits;
    return walk_take_candidates(walk);
}

GPtrArray *walk_take_candidates(Walk *walk) {
    GPtrArray *found = g_ptr_array_new();
    for (guint i = 0; i < walk->candidates->len; i++)
        if (!((Candidate *)walk->candidates->pdata[i])->is_tentative)
            g_ptr_array_add(found, walk->candidates->pdata[i]);
    g_ptr_array_set_size(walk->candidates, 0);
    index_map_clear(&walk->known_candidates);
    return found;
}

static const Ending *keep_endings(const Walk *walk, Pool *lasting) {
    Ending *kept = NULL;
    for (const Ending *ending = walk->endings; ending; ending = ending->next) {
        Ending copy = {ending->kind, ending->name, pool_copy(lasting, ending->origin, sizeof(Site)),
                       pool_copy(lasting, ending->site, sizeof(Site)), kept};
        kept = pool_copy(lasting, &copy, sizeof copy);
    }
    return kept;
}

/* A place that the body does not name was given or released by a callee, which shows it better. */
static Observations keep_observations(const Walk *walk, Pool *lasting) {
    const GArray *all = walk->observations;
    Observation *kept = POOL_NEW(lasting, Observation, all->len);
    for (uint32_t i = 0; walk->body && all->len && i < walk->body->places.count; i++) {
        Slot slot =
            place_slot(walk->program, walk->module, (PlaceId){walk->body->places.first + i});
        uint32_t row = slot ? index_map_get(&walk->observed, slot) : 0;
        if (!row)
            continue;
        kept[row - 1] = g_array_index(all, Observation, row - 1);
        kept[row - 1].is_named = true;
    }
    for (guint i = 0; i < all->len; i++) {
        kept[i].slot = g_array_index(all, Observation, i).slot;
        kept[i].evidence = g_array_index(all, Observation, i).evidence;
    }
    return (Observations){kept, all->len};
}

Analysis analyse(const Knowledge *knowledge, const Routine *routine, unsigned pass, Pool *scratch,
                 Pool *lasting) {
    Walk walk;
    walk_open(&walk, knowledge, routine, scratch);
    walk.pass = pass;
    Analysis analysis = {0};
    if (walk.body)
        analysis.is_over_budget = !follow_paths(&walk);
    else
        explore_choice(&walk);
    analysis.cost = (uint32_t)MIN(walk.steps, UINT32_MAX);
    analysis.endings = keep_endings(&walk, lasting);
    analysis.summary = analysis.is_over_budget ? cautious_summary() : summarise(&walk, lasting);
    for (guint i = 0; i < walk.candidates->len; i++)
        analysis.has_candidates |= !((Candidate *)walk.candidates->pdata[i])->is_tentative;
    analysis.has_candidates |= walk.has_leads;
    analysis.observations = keep_observations(&walk, lasting);
    analysis.disposals = fields_keep(&walk, lasting);
    walk_close(&walk);
    return analysis;
}
