#include "ownership/failures.h"

#include "ownership/naming.h"
#include "ownership/rules.h"

/* A text may be a path or a pattern, and a plain number a descriptor or an algorithm. */
static bool takes_only_objects(const Entity *function) {
    const Unit *unit = function->module->unit;
    Rows parameters = unit_type(unit, function->symbol->type)->members;
    for (uint32_t i = parameters.first; i < parameters.first + parameters.count; i++) {
        const Type *type = unit_type(unit, unit->fields[i].type);
        if (type->kind == TYPE_POINTER ? unit_type(unit, type->target)->size == 1
                                       : type->size < sizeof(size_t))
            return false;
    }
    return true;
}

static bool may_refuse(const Entity *function, const Model *model) {
    if (function->symbol->is_pure || g_str_has_prefix(function->name, "__builtin") ||
        g_str_has_prefix(function->name, "pthread_") || strstr(function->name, "printf"))
        return false;
    if (model &&
        (model->is_pure || model->allocates || model->is_static || model->same || model->copies ||
         (model->is_owned && model->family == FAMILY_MEMORY && !model->unless)))
        return false;
    return !is_named_like_allocator(function->name) ||
           !(strstr(function->name, "alloc") || takes_only_objects(function));
}

static bool uses_refusal(const EffectTable *effect_table, const Routine *routine) {
    for (uint32_t i = 0; !routine->function && i < routine->targets.count; i++)
        if (effect_table->of_entity[routine->targets.functions[i]->number].may_be_refused)
            return true;
    const Text *text = &effect_table->texts[routine->number];
    for (const Statement *call = text->first; call < text->end; call++)
        if (call->kind == STATEMENT_CALL && call->target.index &&
            effects_of_call(effect_table, text->module, call)->may_be_refused)
            return true;
    return false;
}

void failures_find(EffectTable *effect_table, const Model *const *model_of) {
    const CallGraph *graph = effect_table->graph;
    for (uint32_t i = 0; i < graph->program->entity_count; i++) {
        const Entity *entity = graph->program->entities[i];
        if (entity->symbol->is_function && (model_of[i] || !graph->by_entity[i]))
            effect_table->of_entity[i].may_be_refused = may_refuse(entity, model_of[i]);
    }
    /* Callees come first, except in a cycle. */
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < graph->routine_count; i++) {
            const Entity *function = graph->routines[i]->function;
            Effects *effects =
                function ? &effect_table->of_entity[function->number] : &effect_table->of_choice[i];
            if (effects->may_be_refused || (function && model_of[function->number]) ||
                (pass && !graph->routines[i]->cycle_size))
                continue;
            /* What an allocator asks of the system, it asks for memory. */
            effects->may_be_refused = !(function && strcasestr(function->name, "alloc")) &&
                                      uses_refusal(effect_table, graph->routines[i]);
        }
    }
}

bool fails_for_memory(const EffectTable *effect_table, const Model *const *model_of,
                      const Entity *function) {
    const Model *model = model_of[function->number];
    return !effect_table->of_entity[function->number].may_be_refused &&
           !(model && (model->is_pure || model->same || model->copies ||
                       family_is_integer(model->family))) &&
           (is_named_like_allocator(function->name) || is_named_like_lock(function->name)) &&
           rule_is_on(RULE_BUILDER_FAILS);
}
