/* A prefix is precompiled first, and its users are queued when it is ready. If it turns out to need
 * a loose macro, they are planned again in another round, with that macro pinned. */
#include "project/parsing.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/read_files.h"
#include "cache/inputs.h"
#include "project/prefix/plan.h"
#include "project/prefix/precompiled.h"
#include "project/unit_cache.h"
#include "project/workers.h"

typedef struct {
    const LoadOptions *options;
    const char *root;
    UnitCache *cache;    /* or NULL */
    GPtrArray *unstored; /* of Parse */
    size_t done, total;
    Workers *workers;
    GHashTable *pinned;
    GPtrArray *tasks, *deferred; /* of Task: those of this round, and of the next */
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
    Run *run;
    const GArray *users; /* of PrefixUser, which index the tasks */
    guint waiting;
    int file; /* the precompiled prefix, or -1 */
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

static void note_inputs(const Parse *parse) {
    read_files_note(parse->source->path);
    if (!parse->answer)
        return;
    g_autoptr(GVariant) inputs = g_variant_get_child_value(parse->answer, LOWERED_INPUTS);
    inputs_note_read(g_variant_get_data(inputs), g_variant_get_size(inputs));
}

static void store(Run *run) {
    if (run->cache)
        unit_cache_put(run->cache, run->unstored);
    g_ptr_array_set_size(run->unstored, 0);
}

/* Answers are stored as the run goes, so that one that is interrupted need not start again. */
static void finish_parse(Run *run, Parse *parse) {
    enum { STORED_TOGETHER = 128 };
    parse->is_fresh = true;
    note_inputs(parse);
    if (parse->answer) {
        parse->identity = parse_identity(parse->answer, run->root);
        g_ptr_array_add(run->unstored, parse);
    }
    if (run->unstored->len == STORED_TOGETHER)
        store(run);
    count_done(run, parse);
}

static void add_lowering(Task *task, GVariant *details);

static void take_unit(GVariant *answer, const char *failure, void *data) {
    Task *task = data;
    Sharing *sharing = g_steal_pointer(&task->sharing);
    if (sharing && !--sharing->waiting && sharing->file >= 0)
        close(sharing->file);
    if (sharing && !answer) { /* the prefix may be to blame */
        add_lowering(task, NULL);
        return;
    }
    g_autoptr(GString) more_inputs = g_steal_pointer(&task->more_inputs);
    task->parse->answer = answer ? with_inputs(answer, more_inputs) : NULL;
    task->parse->failure = g_strdup(failure);
    finish_parse(task->run, task->parse);
}

/* A large file that started last would leave the other cores idle. */
static void add_lowering(Task *task, GVariant *details) {
    workers_add(task->run->workers, (Job){"lower", task->parse->source, details, LOWERED_TYPE,
                                          take_unit, task, task->size});
}

static Task *task_of(const Sharing *sharing, guint user) {
    return sharing->run->tasks->pdata[g_array_index(sharing->users, PrefixUser, user).source];
}

static void pin(void *name, G_GNUC_UNUSED void *value, void *pinned) {
    g_hash_table_add(pinned, g_strdup(name));
}

static void take_prefix(GVariant *answer, G_GNUC_UNUSED const char *failure, void *data) {
    Sharing *sharing = data;
    g_autoptr(GHashTable) blamed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Precompiled *precompiled = answer ? precompiled_open(answer, blamed) : NULL;
    g_hash_table_foreach(blamed, pin, sharing->run->pinned);
    for (guint i = 0; i < sharing->users->len; i++) {
        Task *task = task_of(sharing, i);
        const Step *last = g_array_index(sharing->users, PrefixUser, i).last;
        if (g_hash_table_size(blamed))
            g_ptr_array_add(sharing->run->deferred, task);
        else
            add_lowering(task, precompiled ? precompiled_use(precompiled, task->parse->source, last,
                                                             task->more_inputs)
                                           : NULL);
    }
    sharing->file = precompiled ? precompiled_finish(precompiled) : -1;
}

static void run_round(Run *run, GHashTable *substitutes) {
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    for (guint i = 0; i < run->tasks->len; i++) {
        Task *task = run->tasks->pdata[i];
        task->sharing = NULL;
        if (!substitutes) /* prefixes are found in the files on disk */
            g_ptr_array_add(sources, (Source *)task->parse->source);
    }
    run->workers = workers_new(run->options->jobs, substitutes);
    g_auto(Plan) plan = plan_make(sources, run->pinned);
    g_autofree Sharing *sharings = g_new(Sharing, plan.prefixes->len);
    for (guint i = 0; i < plan.prefixes->len; i++) {
        const Prefix *prefix = &g_array_index(plan.prefixes, Prefix, i);
        sharings[i] = (Sharing){.run = run, .users = prefix->users, .waiting = prefix->users->len};
        for (guint user = 0; user < prefix->users->len; user++)
            task_of(&sharings[i], user)->sharing = &sharings[i];
        workers_add(run->workers, (Job){"precompile", task_of(&sharings[i], 0)->parse->source,
                                        precompiled_request(prefix, sources), PRECOMPILED_TYPE,
                                        take_prefix, &sharings[i], INT64_MAX});
    }
    for (guint i = 0; i < run->tasks->len; i++)
        if (!((Task *)run->tasks->pdata[i])->sharing)
            add_lowering(run->tasks->pdata[i], NULL);
    workers_finish(run->workers);
}

static void run_tasks(Run *run, Task *tasks, size_t count, GHashTable *substitutes) {
    g_autoptr(GHashTable) pinned = run->pinned =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    run->deferred = g_ptr_array_new();
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(run->deferred, &tasks[i]);
    while (run->deferred->len) {
        g_autoptr(GPtrArray) round = run->tasks = run->deferred;
        run->deferred = g_ptr_array_new();
        run_round(run, substitutes);
    }
    g_ptr_array_unref(run->deferred);
}

CacheKey parse_identity(GVariant *answer, const char *root) {
    g_autoptr(GVariant) unit = g_variant_get_child_value(answer, LOWERED_UNIT);
    return cache_key_add(cache_key_add_text((CacheKey){0}, root), g_variant_get_data(unit),
                         g_variant_get_size(unit));
}

void parse_sources(Parse *parses, size_t count, const char *root, GHashTable *substitutes,
                   const LoadOptions *options) {
    g_autoptr(GPtrArray) unstored = g_ptr_array_new();
    Run run = {.options = options, .root = root, .unstored = unstored};
    for (size_t i = 0; i < count; i++)
        run.total += !parses[i].answer && !parses[i].failure;
    if (!run.total)
        return;
    g_autoptr(UnitCache) cache = run.cache =
        options->use_cache || options->shard || options->new_shard
            ? unit_cache_open(root, substitutes, options)
            : NULL;
    g_autofree Task *tasks = g_new(Task, count);
    size_t task_count = 0;
    for (size_t i = 0; i < count; i++) {
        Parse *parse = &parses[i];
        if (parse->answer || parse->failure)
            continue;
        struct stat status;
        if (cache && unit_cache_get(cache, parse))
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
    store(&run);
}

void parse_clear(Parse *parse) {
    g_clear_pointer(&parse->answer, g_variant_unref);
    g_clear_pointer(&parse->failure, g_free);
}
