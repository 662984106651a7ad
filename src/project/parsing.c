/* A prefix is precompiled first, and its users are queued when it is ready. */
#include "project/parsing.h"

#include <string.h>
#include <sys/stat.h>

#include "base/read_files.h"
#include "project/prefix/plan.h"
#include "project/prefix/precompiled.h"
#include "project/unit_cache.h"
#include "project/workers.h"

typedef struct {
    const LoadOptions *options;
    size_t done, total;
    Workers *workers;
} Run;

typedef struct {
    Run *run;
    Parse *parse;
    off_t size;
    struct Sharing *sharing;
    GString *more_inputs; /* those of its prefix, which the worker does not see */
} Task;

/* The sources that share one prefix. */
typedef struct Sharing {
    Task *tasks;
    const GArray *users; /* of PrefixUser, which index the tasks */
    guint waiting;
    Precompiled *precompiled;
} Sharing;

static void count_done(Run *run, const Parse *parse) {
    if (run->options->progress)
        run->options->progress(++run->done, run->total, parse->source->path, run->options->data);
}

static GVariant *with_inputs(GVariant *answer, GString *more) {
    g_autoptr(GVariant) unit = NULL, errors = NULL, inputs = NULL, remarks = NULL;
    g_variant_get(answer, "(****)", &unit, &errors, &inputs, &remarks);
    if (!more->len || !g_variant_get_size(inputs))
        return g_variant_ref(answer);
    g_string_append_len(more, g_variant_get_data(inputs), g_variant_get_size(inputs));
    return g_variant_ref_sink(g_variant_new(
        "(****)", unit, errors,
        g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, more->str, more->len, 1), remarks));
}

static void add_lowering(Task *task, GVariant *details);

static void take_unit(GVariant *answer, const char *failure, void *data) {
    Task *task = data;
    Sharing *sharing = g_steal_pointer(&task->sharing);
    if (sharing && !--sharing->waiting)
        g_clear_pointer(&sharing->precompiled, precompiled_free);
    if (sharing && !answer) { /* the prefix may be to blame */
        add_lowering(task, NULL);
        return;
    }
    g_autoptr(GString) more_inputs = g_steal_pointer(&task->more_inputs);
    task->parse->answer = answer ? with_inputs(answer, more_inputs) : NULL;
    task->parse->failure = g_strdup(failure);
    count_done(task->run, task->parse);
}

/* A large file that started last would leave the other cores idle. */
static void add_lowering(Task *task, GVariant *details) {
    workers_add(task->run->workers, (Job){"lower", task->parse->source, details, LOWERED_TYPE,
                                          take_unit, task, task->size});
}

static Task *task_of(const Sharing *sharing, guint user) {
    return &sharing->tasks[g_array_index(sharing->users, PrefixUser, user).source];
}

static void take_prefix(GVariant *answer, G_GNUC_UNUSED const char *failure, void *data) {
    Sharing *sharing = data;
    Precompiled *precompiled = sharing->precompiled = answer ? precompiled_open(answer) : NULL;
    for (guint i = 0; i < sharing->users->len; i++) {
        Task *task = task_of(sharing, i);
        const Step *last = g_array_index(sharing->users, PrefixUser, i).last;
        add_lowering(task, precompiled ? precompiled_use(precompiled, task->parse->source, last,
                                                         task->more_inputs)
                                       : NULL);
    }
}

static void run_tasks(Run *run, Task *tasks, size_t count, GHashTable *substitutes) {
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    for (size_t i = 0; i < count && !substitutes; i++) /* prefixes are found in the files on disk */
        g_ptr_array_add(sources, (Source *)tasks[i].parse->source);
    run->workers = workers_new(run->options->jobs, substitutes);
    g_auto(Plan) plan = plan_make(sources);
    g_autofree Sharing *sharings = g_new(Sharing, plan.prefixes->len);
    for (guint i = 0; i < plan.prefixes->len; i++) {
        const GArray *users = plan.prefixes->pdata[i];
        sharings[i] = (Sharing){.tasks = tasks, .users = users, .waiting = users->len};
        for (guint user = 0; user < users->len; user++)
            task_of(&sharings[i], user)->sharing = &sharings[i];
        GVariant *text = precompiled_request(g_array_index(users, PrefixUser, 0).last);
        workers_add(run->workers, (Job){"precompile", task_of(&sharings[i], 0)->parse->source, text,
                                        PRECOMPILED_TYPE, take_prefix, &sharings[i], INT64_MAX});
    }
    for (size_t i = 0; i < count; i++)
        if (!tasks[i].sharing)
            add_lowering(&tasks[i], NULL);
    workers_finish(run->workers);
}

static void note_inputs(const Parse *parse) {
    read_files_note(parse->source->path);
    if (!parse->answer)
        return;
    g_autoptr(GVariant) inputs = g_variant_get_child_value(parse->answer, LOWERED_INPUTS);
    inputs_note_read(g_variant_get_data(inputs), g_variant_get_size(inputs));
}

void parse_sources(Parse *parses, size_t count, const char *root, GHashTable *substitutes,
                   const LoadOptions *options) {
    Run run = {.options = options};
    for (size_t i = 0; i < count; i++)
        run.total += !parses[i].answer && !parses[i].failure;
    if (!run.total)
        return;
    g_autoptr(UnitCache) cache = options->use_cache ? unit_cache_open(root, substitutes) : NULL;
    g_autofree Task *tasks = g_new(Task, count);
    size_t task_count = 0;
    for (size_t i = 0; i < count; i++) {
        Parse *parse = &parses[i];
        if (parse->answer || parse->failure)
            continue;
        struct stat status;
        parse->answer = cache ? unit_cache_get(cache, parse->source) : NULL;
        if (parse->answer)
            count_done(&run, parse);
        else
            tasks[task_count++] =
                (Task){.run = &run,
                       .parse = parse,
                       .size = stat(parse->source->path, &status) == 0 ? status.st_size : 0,
                       .more_inputs = g_string_new(NULL)};
    }
    if (cache && task_count)
        unit_cache_start_parsing(cache);
    run_tasks(&run, tasks, task_count, substitutes);
    for (size_t i = 0; i < task_count; i++) {
        const Parse *parse = tasks[i].parse;
        note_inputs(parse);
        if (cache && parse->answer)
            unit_cache_put(cache, parse->source, parse->answer);
    }
}

void parse_clear(Parse *parse) {
    g_clear_pointer(&parse->answer, g_variant_unref);
    g_clear_pointer(&parse->failure, g_free);
}
