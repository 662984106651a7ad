#include "infer/faults.h"

#include "infer/cache/verdicts.h"
#include "infer/checks/overwrites.h"
#include "infer/confirm/examine.h"
#include "infer/story/root_cause.h"

typedef struct {
    const Inference *inference;
    Verdicts *verdicts; /* NULL without a cache */
    Faults *faults;     /* by routine */
    _Atomic uint32_t next;
} Work;

static bool is_searched(const Inference *inference, const Entity *function) {
    const char *file = unit_string(function->module->unit, function->symbol->span.file);
    return !function->symbol->is_from_system &&
           (!inference->focus || g_hash_table_contains(inference->focus, file));
}

/* Returns the pool that its faults live in. */
static void *work(void *data) {
    Work *shared = data;
    const Knowledge *knowledge = &shared->inference->knowledge;
    Pool *scratch = pool_new(), *lasting = pool_new();
    for (uint32_t i; (i = shared->next++) < knowledge->graph->routine_count;) {
        const Routine *routine = knowledge->graph->routines[i];
        const Analysis *analysis = &shared->inference->analyses[i];
        if (!routine->function || !is_searched(shared->inference, routine->function))
            continue;
        if (examine_has_leads(knowledge, routine, analysis))
            shared->faults[i] =
                shared->verdicts
                    ? verdicts_examine(shared->verdicts, routine, analysis, scratch, lasting)
                    : examine(knowledge, routine, analysis, scratch, lasting);
        shared->faults[i] = overwrites_check(knowledge, routine, shared->faults[i], lasting);
    }
    pool_free(scratch);
    return lasting;
}

void faults_report(const Inference *inference, Report *report) {
    g_autofree Faults *faults = g_new0(Faults, inference->graph->routine_count);
    g_autoptr(GPtrArray) pools = g_ptr_array_new_with_free_func((GDestroyNotify)pool_free);
    Verdicts *verdicts =
        inference->memo ? verdicts_open(&inference->knowledge, inference->memo) : NULL;
    Work shared = {inference, verdicts, faults, 0};
    g_autofree GThread **threads = g_new(GThread *, inference->jobs);
    for (unsigned i = 1; i < inference->jobs; i++)
        threads[i] = g_thread_new("examine", work, &shared);
    g_ptr_array_add(pools, work(&shared));
    for (unsigned i = 1; i < inference->jobs; i++)
        g_ptr_array_add(pools, g_thread_join(threads[i]));
    g_clear_pointer(&verdicts, verdicts_close);
    root_causes_report(inference->graph, faults, report);
}
