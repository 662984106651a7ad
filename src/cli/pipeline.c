/* Opens and parses the user's project. */
#include "cli/pipeline.h"

#include "cli/advice.h"
#include "report/formats.h"
#include "report/progress.h"

static bool is_excluded(const char *file, void *data) {
    const Pipeline *pipeline = data;
    const Config *config = pipeline->inputs->config;
    return config_matches(config, config->excluded, file) ||
           (pipeline->revision && revision_lacks(pipeline->revision, file));
}

static bool is_new(const char *file, void *data) {
    const Pipeline *pipeline = data;
    const Revision *since = pipeline->inputs->since;
    return since && revision_lacks(since, file);
}

static void show_parsing(size_t done, size_t total, const char *file G_GNUC_UNUSED,
                         void *progress) {
    progress_show(progress, "Parsing", done, total);
}

/* Each is said once, at the first file that the user has asked about. */
static void report_assumptions(const Pipeline *pipeline, Report *report) {
    const LoadedProject *loaded = pipeline->loaded;
    g_autoptr(GHashTable) said = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < loaded->assumption_count; i++) {
        const Assumption *row = &loaded->assumptions[i];
        if (!g_hash_table_contains(said, row->text) &&
            project_reports_on(pipeline->project, row->file)) {
            g_hash_table_add(said, (char *)row->text);
            report_warning(report, (Location){.file = row->file}, "%s", row->text);
        }
    }
}

static void report_gaps(const LoadedProject *loaded, Report *report) {
    report->file_count = loaded->file_count;
    report->unbuilt_file_count = loaded->unlisted_count;
    report->cxx_file_count = loaded->cxx_count;
    for (size_t i = 0; i < loaded->problem_count; i++) {
        const Problem *problem = &loaded->problems[i];
        report_error(report, problem->source,
                     (Location){problem->file, problem->line, problem->column, 0}, problem->cause);
    }
    for (size_t i = 0; i < loaded->unit_count; i++) {
        const Unit *unit = loaded->units[i];
        for (const Body *body = unit->bodies; body < unit->bodies + unit->bodies_count; body++) {
            const Symbol *symbol = unit_symbol(unit, body->symbol);
            if (body->flaw.index)
                report_skipped(report, unit_string(unit, symbol->span.file),
                               unit_string(unit, symbol->name), unit_string(unit, body->flaw),
                               false);
        }
    }
}

static void add_advice(const Inputs *inputs, GError **error) {
    if (!error || !g_error_matches(*error, PROJECT_ERROR, PROJECT_ERROR_NO_INPUT))
        return;
    g_autofree char *advice = database_advice(inputs);
    if (!advice)
        return;
    g_autofree char *cause = (*error)->message;
    (*error)->message = g_strconcat(cause, "\n", advice, NULL);
}

Pipeline *pipeline_load(const Inputs *inputs, const Revision *revision, Report *report,
                        GError **error) {
    g_autoptr(Pipeline) pipeline = g_new(Pipeline, 1);
    *pipeline = (Pipeline){.inputs = inputs, .revision = revision};
    if (!revision)
        sources_redirect(report->sources, inputs->texts);
    ProjectInputs named = {
        .database = inputs->database,
        .ignores_databases = inputs->ignores_databases,
        .reads_only_paths = inputs->new_shard,
        .paths = (const char *const *)inputs->paths,
        .flags = (const char *const *)inputs->flags,
        .excludes = is_excluded,
        .is_new = is_new,
        .data = pipeline,
        .substitutes = revision ? revision->contents : inputs->texts,
        .more_sources = revision ? revision->sources : NULL,
    };
    pipeline->project = project_open(&named, error);
    if (!pipeline->project) {
        add_advice(inputs, error);
        return NULL;
    }
    Progress progress;
    progress_start(&progress);
    LoadOptions options = {.jobs = inputs->jobs,
                           .use_cache = inputs->use_cache,
                           .shard = inputs->shard,
                           .new_shard = inputs->new_shard,
                           .progress = show_parsing,
                           .data = &progress};
    pipeline->loaded = project_load(pipeline->project, &options);
    progress_finish(&progress);
    report_gaps(pipeline->loaded, report);
    report_assumptions(pipeline, report);
    return g_steal_pointer(&pipeline);
}

void pipeline_free(Pipeline *pipeline) {
    g_clear_pointer(&pipeline->project, project_free);
    g_free(pipeline);
}

void pipeline_complain(const Pipeline *pipeline, const Report *report, bool use_colour) {
    g_autoptr(GString) out = g_string_new(NULL);
    format_complaints(report, use_colour, out);
    if (report->errors->len && !project_database(pipeline->project)) {
        g_autofree char *advice = database_advice(pipeline->inputs);
        if (advice)
            g_string_append_printf(out, "%s\n", advice);
    }
    fputs(out->str, stderr);
}
