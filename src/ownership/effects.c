#include "ownership/effects.h"

#include "ownership/beliefs.h"
#include "ownership/escapes.h"
#include "ownership/failures.h"
#include "ownership/keys.h"
#include "ownership/releasers.h"
#include "ownership/votes.h"

const Effects *effects_of_call(const EffectTable *effect_table, const Module *module,
                               const Statement *call) {
    static const Effects none = {.escapes = UINT32_MAX, .may_lend = true},
                         release = {.escapes = UINT32_MAX,
                                    .may_release = UINT32_MAX,
                                    .disposes = UINT32_MAX,
                                    .drains = UINT32_MAX};
    const Entity *callee = called_entity(module, call);
    if (callee)
        return &effect_table->of_entity[callee->number];
    const Routine *choice = calls_callee(effect_table->graph, module, call);
    if (choice)
        return &effect_table->of_choice[choice->number];
    const Place *pointer =
        call->a.kind == OPERAND_PLACE ? unit_place(module->unit, call->a.place) : NULL;
    const Entity *variable =
        pointer && pointer->kind == PLACE_GLOBAL ? module->entities[pointer->symbol.index] : NULL;
    const Effects *modelled = variable ? &effect_table->of_entity[variable->number] : NULL;
    if (modelled && (modelled->may_allocate || modelled->may_lend))
        return modelled;
    const Member *hook = call->a.kind == OPERAND_PLACE ? place_member(module, call->a.place) : NULL;
    const char *name = hook ? hook->name : variable ? variable->name : "";
    return is_named_like_release(name) ? &release : &none;
}

Success effects_success(const EffectTable *effect_table, const Text *text, const Statement *call) {
    const Effects *effects = effects_of_call(effect_table, text->module, call);
    TypeKind kind = unit_type(text->unit, text_place(text, call->target)->type)->kind;
    if (kind == TYPE_BOOL)
        return SUCCESS_NOT_ZERO;
    return effects->returns_one || kind == TYPE_POINTER ? SUCCESS_UNKNOWN : SUCCESS_ZERO;
}

bool effects_stores_null(const EffectTable *effect_table, const Text *text,
                         const Statement *store) {
    if (store->kind == STATEMENT_COPY && store->a.kind == OPERAND_INTEGER)
        return !store->a.integer;
    const Statement *call =
        store->kind == STATEMENT_COPY ? text_definition(text, &store->a) : store;
    return call && call->kind == STATEMENT_CALL &&
           effects_of_call(effect_table, text->module, call)->returns_null;
}

Parameters effects_parameter(const Unit *unit, const Statement *call, uint32_t argument) {
    const Type *signature = unit_type(unit, call->a.type);
    if (signature->kind == TYPE_POINTER)
        signature = unit_type(unit, signature->target);
    bool is_extra = signature->members.count && argument >= signature->members.count;
    return is_extra ? EXTRA_ARGUMENTS : parameter_bit(argument);
}

Flags effects_flags(const Unit *unit, const Statement *call) {
    Flags flags = {0};
    for (uint32_t i = 0; i < call->arguments.count; i++) {
        const Operand *value = &unit->arguments[call->arguments.first + i].value;
        Parameters bit = effects_parameter(unit, call, i);
        if (value->kind == OPERAND_INTEGER && bit != EXTRA_ARGUMENTS)
            *(value->integer ? &flags.set : &flags.zero) |= bit;
    }
    return flags;
}

const EffectTable *effects_find(const CallGraph *graph, const Model *const *model_of, Pool *pool) {
    EffectTable *effect_table = POOL_NEW(pool, EffectTable, 1);
    *effect_table = (EffectTable){
        graph,
        POOL_NEW(pool, Effects, graph->program->entity_count),
        POOL_NEW(pool, Effects, graph->routine_count),
        POOL_NEW(pool, Text, graph->routine_count),
        POOL_NEW(pool, Belief *, graph->routine_count),
    };
    for (uint32_t i = 0; i < graph->routine_count; i++)
        if (graph->routines[i]->function)
            effect_table->texts[i] = text_read(graph->routines[i]->function, pool);
    releasers_find(effect_table, model_of);
    escapes_find(effect_table, model_of);
    votes_poll(effect_table, model_of);
    keys_find(effect_table);
    failures_find(effect_table, model_of);
    beliefs_form(effect_table, model_of, pool);
    return effect_table;
}
