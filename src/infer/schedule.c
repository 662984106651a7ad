#include "infer/schedule.h"

enum { PROGRESS_EVERY = 256 };

/* A task is one pass over one routine. A routine outside any cycle has only the last. */
typedef struct {
    const Knowledge *knowledge;
    const InferOptions *options;
    Memo *memo;
    Analysis *analyses;
    GPtrArray *pools;
    GMutex lock;
    GCond has_work;
    uint32_t (*waits_for)[PASSES];
    GArray *ready, *held_back;
    uint32_t running, done;
    uint32_t early_left; /* routines that handles' release functions need: all others wait */
} Schedule;

typedef struct {
    const Routine *routine;
    unsigned pass;
} Task;

static unsigned first_pass(const Routine *routine) {
    return routine->cycle_size ? 0 : PASSES - 1;
}

static bool is_early(const Schedule *schedule, const Routine *routine) {
    return schedule->knowledge->usage->precedes_handles[routine->number];
}

static void make_ready(Schedule *schedule, Task task) {
    g_array_append_val(schedule->early_left && !is_early(schedule, task.routine)
                           ? schedule->held_back
                           : schedule->ready,
                       task);
}

static void satisfy(Schedule *schedule, const Routine *routine, unsigned pass) {
    if (pass < PASSES && !--schedule->waits_for[routine->number][pass])
        make_ready(schedule, (Task){routine, pass});
}

/* A path that knows which target a pointer holds calls that one. A choice may be done before the
 * targets in its own cycle, so its callers outside the cycle wait for those as well. */
static uint32_t targets_in_cycle(const Routine *routine) {
    uint32_t count = 0;
    for (uint32_t i = 0; !routine->function && i < routine->callee_count; i++)
        count += routine->callees[i]->cycle == routine->cycle;
    return count;
}

static void satisfy_callers_outside(Schedule *schedule, const Routine *routine) {
    for (uint32_t i = 0; i < routine->caller_count; i++)
        if (routine->callers[i]->cycle != routine->cycle)
            satisfy(schedule, routine->callers[i], first_pass(routine->callers[i]));
}

static void finish(Schedule *schedule, Task task) {
    const Routine *routine = task.routine;
    satisfy(schedule, routine, task.pass + 1);
    for (uint32_t i = 0; i < routine->caller_count; i++) {
        const Routine *caller = routine->callers[i];
        if (caller->cycle == routine->cycle)
            satisfy(schedule, caller, task.pass + (routine->number >= caller->number));
    }
    if (task.pass != PASSES - 1)
        return;
    satisfy_callers_outside(schedule, routine);
    for (uint32_t i = 0; i < routine->caller_count; i++)
        if (!routine->callers[i]->function && routine->callers[i]->cycle == routine->cycle)
            satisfy_callers_outside(schedule, routine->callers[i]);
    if (is_early(schedule, routine) && !--schedule->early_left)
        g_array_append_vals(schedule->ready, schedule->held_back->data, schedule->held_back->len);
    const InferOptions *options = schedule->options;
    if (++schedule->done % PROGRESS_EVERY == 0 && options->progress)
        options->progress(options->context, schedule->done,
                          schedule->knowledge->graph->routine_count);
}

/* Has any callee's summary changed since the pass before? */
static bool has_news(const Knowledge *knowledge, Task task) {
    if (task.pass == first_pass(task.routine))
        return true;
    if (routine_is_sketched(task.routine))
        return task.pass == 1;
    for (uint32_t i = 0; i < task.routine->callee_count; i++) {
        const Routine *callee = task.routine->callees[i];
        unsigned seen = task.pass - (callee->number >= task.routine->number);
        const Summary *const *passes = knowledge->summaries[callee->number];
        if (callee->cycle == task.routine->cycle &&
            (!seen || passes[seen]->hash != passes[seen - 1]->hash))
            return true;
    }
    return false;
}

static void *work(void *data) {
    Schedule *schedule = data;
    Pool *scratch = pool_new(), *lasting = pool_new();
    g_mutex_lock(&schedule->lock);
    g_ptr_array_add(schedule->pools, lasting);
    while (schedule->ready->len || schedule->running) {
        if (!schedule->ready->len) {
            g_cond_wait(&schedule->has_work, &schedule->lock);
            continue;
        }
        Task task = g_array_index(schedule->ready, Task, schedule->ready->len - 1);
        g_array_set_size(schedule->ready, schedule->ready->len - 1);
        schedule->running++;
        g_mutex_unlock(&schedule->lock);
        Analysis *analysis = &schedule->analyses[task.routine->number];
        if (!analysis->is_over_budget && has_news(schedule->knowledge, task))
            *analysis =
                schedule->memo
                    ? memo_analyse(schedule->memo, task.routine, task.pass, scratch, lasting)
                    : analyse(schedule->knowledge, task.routine, task.pass, scratch, lasting);
        schedule->knowledge->summaries[task.routine->number][task.pass] = analysis->summary;
        g_mutex_lock(&schedule->lock);
        schedule->running--;
        finish(schedule, task);
        if (schedule->ready->len > 1 || !(schedule->ready->len || schedule->running))
            g_cond_broadcast(&schedule->has_work);
    }
    g_mutex_unlock(&schedule->lock);
    pool_free(scratch);
    return NULL;
}

static void count_waits(Schedule *schedule, const Routine *routine) {
    uint32_t *waits = schedule->waits_for[routine->number];
    for (unsigned pass = first_pass(routine); pass < PASSES; pass++) {
        bool is_first = pass == first_pass(routine);
        waits[pass] = !is_first;
        for (uint32_t i = 0; i < routine->callee_count; i++) {
            const Routine *callee = routine->callees[i];
            waits[pass] += callee->cycle == routine->cycle
                               ? !is_first || callee->number < routine->number
                           : is_first ? 1 + targets_in_cycle(callee)
                                      : 0;
        }
    }
    if (!waits[first_pass(routine)])
        make_ready(schedule, (Task){routine, first_pass(routine)});
}

void schedule_all(const Knowledge *knowledge, const InferOptions *options, unsigned jobs,
                  Memo *memo, Analysis *analyses, GPtrArray *pools) {
    const CallGraph *graph = knowledge->graph;
    g_autofree void *waits_for = g_malloc0_n(graph->routine_count, sizeof(uint32_t[PASSES]));
    g_autoptr(GArray) ready = g_array_new(false, false, sizeof(Task));
    g_autoptr(GArray) held_back = g_array_new(false, false, sizeof(Task));
    Schedule schedule = {knowledge,      options,
                         memo,           analyses,
                         pools,          .waits_for = waits_for,
                         .ready = ready, .held_back = held_back};
    g_mutex_init(&schedule.lock);
    g_cond_init(&schedule.has_work);
    for (uint32_t i = 0; i < graph->routine_count; i++)
        schedule.early_left += is_early(&schedule, graph->routines[i]);
    for (uint32_t i = graph->routine_count; i--;)
        count_waits(&schedule, graph->routines[i]);
    g_autofree GThread **threads = g_new(GThread *, jobs);
    for (unsigned i = 1; i < jobs; i++)
        threads[i] = g_thread_new("infer", work, &schedule);
    work(&schedule);
    for (unsigned i = 1; i < jobs; i++)
        g_thread_join(threads[i]);
    g_mutex_clear(&schedule.lock);
    g_cond_clear(&schedule.has_work);
}
