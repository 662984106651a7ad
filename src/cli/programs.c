/* Divides a project's files into programs, and analyses each. */
#include "cli/pipeline.h"
#include "report/progress.h"

typedef struct {
    const Pipeline *pipeline;
    Report *report;
    ProgramVisitor *visit;
    void *context;
    GPtrArray *units;    /* of the program at hand */
    GArray *keys;        /* theirs, when the cache is used */
    GHashTable *counted; /* the fingerprints of the bodies in earlier programs */
    GHashTable *names;   /* ModelName, of the user's models */
} Walk;

typedef struct {
    char *path, *name;
    int line;
    bool is_used; /* by any program */
} ModelName;

static void free_name(void *item) {
    ModelName *name = item;
    g_free(name->path);
    g_free(name->name);
    g_free(name);
}

static void note_name(void *names, const char *path, int line, const char *text, bool is_used) {
    char *key = g_strdup_printf("%d %s %s", line, text, path);
    const ModelName *earlier = g_hash_table_lookup(names, key);
    ModelName name = {g_strdup(path), g_strdup(text), line,
                      is_used || (earlier && earlier->is_used)};
    g_hash_table_insert(names, key, g_memdup2(&name, sizeof name));
}

static void warn_if_unused(G_GNUC_UNUSED void *key, void *item, void *report) {
    const ModelName *name = item;
    if (!name->is_used)
        report_warning(report, (Location){.file = name->path, .line = (uint32_t)name->line},
                       "the model of `%s` matches no function that is defined or called",
                       name->name);
}

static void show_analysing(void *progress, uint32_t done, uint32_t total) {
    progress_show(progress, "Analysing", done, total);
}

/* A function that several programs link, or that is built in several ways alike, counts once. */
static uint32_t count_repeats(Walk *walk, const Program *program) {
    uint32_t repeats = 0;
    for (uint32_t i = 0; i < program->entity_count; i++) {
        const Body *body = program->entities[i]->body;
        if (body && !body->flaw.index)
            repeats += !g_hash_table_add(walk->counted, (uint64_t *)&body->fingerprint);
    }
    return repeats;
}

static void add_unit(Walk *walk, size_t index) {
    const LoadedProject *loaded = walk->pipeline->loaded;
    g_ptr_array_add(walk->units, (Unit *)loaded->units[index]);
    if (loaded->unit_keys)
        g_array_append_val(walk->keys, loaded->unit_keys[index]);
}

static void analyse(Walk *walk) {
    const GPtrArray *units = walk->units;
    if (!units->len)
        return;
    const Inputs *inputs = walk->pipeline->inputs;
    Program *program = program_link((const Unit *const *)units->pdata, units->len);
    Progress progress;
    progress_start(&progress);
    InferOptions options = {.jobs = inputs->jobs,
                            .model_files = (const char *const *)inputs->model_files,
                            .unit_keys = walk->keys->len ? (CacheKey *)walk->keys->data : NULL,
                            .focus = inputs->focus,
                            .progress = show_analysing,
                            .context = &progress};
    Inference *inference = infer_program(program, &options);
    progress_finish(&progress);
    uint32_t count = infer_function_count(inference);
    const LoadedProject *loaded = walk->pipeline->loaded;
    bool may_repeat = inputs->config->programs->len || loaded->unit_count > loaded->file_count;
    uint32_t repeats = may_repeat ? count_repeats(walk, program) : 0;
    walk->report->function_count += count - MIN(repeats, count);
    walk->visit(program, inference, walk->context);
    infer_visit_model_lines(inference, note_name, walk->names);
    infer_free(inference);
    program_free(program);
}

void pipeline_analyse(const Pipeline *pipeline, Report *report, ProgramVisitor *visit,
                      void *context) {
    const Config *config = pipeline->inputs->config;
    const LoadedProject *loaded = pipeline->loaded;
    g_autoptr(GHashTable) counted = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autofree bool *is_listed = g_new0(bool, loaded->unit_count);
    g_autoptr(GPtrArray) units = g_ptr_array_new();
    g_autoptr(GArray) keys = g_array_new(false, false, sizeof(CacheKey));
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_name);
    Walk walk = {pipeline, report, visit, context, units, keys, counted, names};
    for (size_t p = 0; p < config->programs->len; p++) {
        const ProgramFiles *files = &g_array_index(config->programs, ProgramFiles, p);
        for (size_t i = 0; i < loaded->unit_count; i++) {
            const Unit *unit = loaded->units[i];
            if (config_matches(config, files->patterns, unit_string(unit, unit->file))) {
                add_unit(&walk, i);
                is_listed[i] = true;
            }
        }
        if (!units->len && project_database(pipeline->project))
            report_warning(report, (Location){.file = config->path},
                           "[program %s] matches no file of the database", files->name);
        analyse(&walk);
        g_ptr_array_set_size(units, 0);
        g_array_set_size(keys, 0);
    }
    for (size_t i = 0; i < loaded->unit_count; i++)
        if (!is_listed[i])
            add_unit(&walk, i);
    analyse(&walk);
    g_hash_table_foreach(names, warn_if_unused, report);
}
