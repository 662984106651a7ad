#include "infer/checks/nodes.h"
#include "infer/checks/revival.h"
#include "infer/checks/timers.h"
#include "infer/faults.h"
#include "infer/omissions.h"
#include "infer/schedule.h"
#include "ownership/rules.h"

enum { ROUTINES_PER_JOB = 64 };

bool infer_check_model(const char *path, GError **error) {
    Models *models = models_new();
    bool is_good = models_read(models, path, error);
    models_free(models);
    return is_good;
}

CacheKey infer_key_add_models(CacheKey key, const char *const *model_files) {
    for (const char *const *path = model_files; path && *path; path++) {
        key = cache_key_add_text(key, *path);
        cache_key_add_file(&key, *path);
    }
    return cache_key_add_text(key, rules_switched_off());
}

static void solve_ownership(Inference *inference, Pool *pool) {
    Knowledge *knowledge = &inference->knowledge;
    const Program *program = knowledge->program;
    bool *gives = POOL_NEW(pool, bool, program->entity_count);
    for (uint32_t i = 0; i < program->entity_count; i++)
        gives[i] = infer_result(inference, program->entities[i]).role == RESULT_OWNED;
    uint32_t count = inference->graph->routine_count;
    Observations *observations = POOL_NEW(pool, Observations, count);
    uint32_t *costs = POOL_NEW(pool, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        observations[i] = inference->analyses[i].observations;
        costs[i] = inference->analyses[i].cost;
    }
    knowledge->observations = observations;
    knowledge->costs = costs;
    knowledge->values = values_find(knowledge->effect_table, pool);
    knowledge->table = table_solve(knowledge->effect_table, observations, gives, pool);
}

Inference *infer_program(const Program *program, const InferOptions *options) {
    Pool *pool = pool_new();
    Inference *inference = g_new(Inference, 1);
    CallGraph *graph = calls_find(program);
    Models *models = models_new();
    CacheKey models_key = infer_key_add_models((CacheKey){0}, options->model_files);
    /* The files were checked when the configuration was read. */
    for (const char *const *path = options->model_files; path && *path; path++)
        models_read(models, *path, NULL);
    const Model **model_of = models_bind(models, program);
    *inference = (Inference){
        .knowledge = {.program = program,
                      .graph = graph,
                      .usage = usage_find(graph),
                      .effect_table = effects_find(graph, model_of, pool),
                      .models = models,
                      .model_of = model_of,
                      .summaries =
                          pool_allocate(pool, graph->routine_count * sizeof(void *[PASSES]))},
        .graph = graph,
        .models = models,
        .jobs = MIN(options->jobs ? options->jobs : g_get_num_processors(),
                    graph->routine_count / ROUTINES_PER_JOB + 1),
        .focus = options->focus,
        .analyses = POOL_NEW(pool, Analysis, graph->routine_count),
        .pools = g_ptr_array_new_with_free_func((GDestroyNotify)pool_free),
    };
    g_ptr_array_add(inference->pools, pool);
    Memo *memo = options->unit_keys
                     ? memo_open(&inference->knowledge, options->unit_keys, models_key)
                     : NULL;
    schedule_all(&inference->knowledge, options, inference->jobs, memo, inference->analyses,
                 inference->pools);
    /* A model may have been edited while it was read. */
    if (memo &&
        !cache_keys_equal(models_key, infer_key_add_models((CacheKey){0}, options->model_files)))
        g_clear_pointer(&memo, memo_free);
    if (memo)
        memo_save(memo);
    inference->memo = memo;
    solve_ownership(inference, pool);
    return inference;
}

void infer_free(Inference *inference) {
    g_clear_pointer(&inference->memo, memo_free);
    g_ptr_array_unref(inference->pools);
    models_free(inference->models);
    calls_free(inference->graph);
    g_free(inference);
}

void infer_report(const Inference *inference, Report *report) {
    faults_report(inference, report);
    for (uint32_t i = 0; i < inference->graph->routine_count; i++) {
        const Routine *routine = inference->graph->routines[i];
        const Entity *function = routine->function;
        const Analysis *analysis = &inference->analyses[i];
        if (!function || function->symbol->is_from_system)
            continue;
        fields_judge(&inference->knowledge, routine, analysis->disposals, report);
        if (analysis->is_over_budget)
            report_skipped(report, unit_string(function->module->unit, function->symbol->span.file),
                           function->name, "it has more paths than the analysis may follow", false);
    }
    omissions_report(inference, report);
    nodes_report(&inference->knowledge, report);
    timers_report(&inference->knowledge, report);
    revival_report(&inference->knowledge, report);
    infer_coverage(inference, report);
}

void infer_visit_model_lines(const Inference *inference, LineVisitor *visit, void *context) {
    models_visit_lines(inference->models, visit, context);
}

uint32_t infer_function_count(const Inference *inference) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < inference->graph->routine_count; i++)
        count += inference->graph->routines[i]->function != NULL;
    return count;
}

bool infer_member_owns(const Inference *inference, const Member *member) {
    return fields_owns(&inference->knowledge, member);
}
