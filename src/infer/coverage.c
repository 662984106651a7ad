/* Counts the allocations that were followed, and the objects lost to each unknown function. */
#include "report/coverage.h"
#include "infer/domain/names.h"
#include "infer/inference.h"

static bool has_output(const Model *model) {
    for (uint32_t i = 0; i < model->parameter_count; i++)
        if (model->parameters[i].when == WHEN_SUCCESS &&
            (model->parameters[i].kind == ACTION_OUT || model->parameters[i].kind == ACTION_PAIR))
            return true;
    return false;
}

static bool allocates(const Inference *inference, const Entity *callee) {
    const Model *model = inference->knowledge.model_of[callee->number];
    model = model ? model : models_declared(inference->models, callee);
    return infer_result(inference, callee).role == RESULT_OWNED ||
           (model && (model->is_owned || model->is_child || has_output(model)));
}

static bool is_unknown(const Inference *inference, const Entity *function) {
    return function->symbol->is_function && !function->body &&
           !inference->knowledge.model_of[function->number];
}

/* NULL unless the type points to something that an allocator could have made. */
static const char *family_for(const Unit *unit, TypeId id) {
    const Type *type = unit_type(unit, id), *target = unit_type(unit, type->target);
    if (type->kind != TYPE_POINTER || target->kind == TYPE_FUNCTION || target->is_const)
        return NULL;
    const char *name = unit_string(unit, target->name);
    return type_is_record(target) && !strchr(name, ':') ? name : "memory";
}

static bool is_named_like_maker(const char *name) {
    static const char *const words[] = {"new", "alloc", "create", "dup", "open", "copy", "clone"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (strcasestr(name, words[i]))
            return true;
    return false;
}

/* By its name and its types. NULL for one that seems neither to make nor to release. */
static char *guess_model(const Inference *inference, const Entity *function) {
    const Unit *unit = function->module->unit;
    const Type *signature = unit_type(unit, function->symbol->type);
    const char *made = family_for(unit, signature->target);
    const char *first = signature->members.count
                            ? family_for(unit, unit->fields[signature->members.first].type)
                            : NULL;
    if (first && !made && is_named_like_release(function->name))
        return g_strdup_printf("%s (destroy:%s)", function->name, first);
    if (made && (is_named_like_maker(function->name) ||
                 inference->knowledge.effect_table->of_entity[function->number].makes))
        return g_strdup_printf("%s (...lent) -> own:%s", function->name, made);
    return NULL;
}

static void count_routine(const Inference *inference, const Routine *routine, Coverage *coverage,
                          GHashTable *lost_by_name, uint32_t *calls) {
    g_autoptr(GHashTable) made = g_hash_table_new(NULL, NULL), lost = g_hash_table_new(NULL, NULL);
    const Text *text = &inference->knowledge.effect_table->texts[routine->number];
    for (const Statement *statement = text->first; statement < text->end; statement++) {
        const Entity *callee = called_entity(text->module, statement);
        if (!callee)
            continue;
        calls[callee->number]++;
        if (allocates(inference, callee))
            g_hash_table_add(made, (void *)&statement->span);
    }
    const Analysis *analysis = &inference->analyses[routine->number];
    for (const Ending *ending = analysis->endings; ending; ending = ending->next) {
        g_hash_table_add(made, (void *)ending->origin->span);
        if (ending->kind >= FIRST_LOSS && ending->kind != ENDING_KEPT)
            g_hash_table_add(lost, (void *)ending->origin->span);
        char *name = (char *)site_innermost(ending->site)->callee;
        if (ending->kind == ENDING_UNKNOWN_CALL && name)
            g_hash_table_insert(
                lost_by_name, name,
                GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(lost_by_name, name)) + 1));
    }
    coverage->allocation_count += g_hash_table_size(made);
    if (!analysis->is_over_budget)
        coverage->followed_count += g_hash_table_size(made) - g_hash_table_size(lost);
}

void infer_coverage(const Inference *inference, Report *report) {
    const Program *program = inference->knowledge.program;
    g_autoptr(GHashTable) lost_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree uint32_t *calls = g_new0(uint32_t, program->entity_count);
    for (uint32_t i = 0; i < inference->graph->routine_count; i++) {
        const Routine *routine = inference->graph->routines[i];
        if (routine->function && !routine->function->symbol->is_from_system)
            count_routine(inference, routine, report_coverage(report), lost_by_name, calls);
    }
    for (uint32_t i = 0; i < program->entity_count; i++) {
        const Entity *function = program->entities[i];
        if (!calls[i] || !is_unknown(inference, function))
            continue;
        uint32_t lost = GPOINTER_TO_UINT(g_hash_table_lookup(lost_by_name, function->name));
        g_autofree char *model = guess_model(inference, function);
        if (!model && lost)
            model = g_strdup_printf("%s (...lent)", function->name);
        if (model)
            coverage_add_gap(report_coverage(report),
                             &(Gap){(char *)function->name, model, lost, calls[i]});
    }
}
