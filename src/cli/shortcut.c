/* Skips the analyses when all that they read is as it was in an earlier run.
 *
 * Comments, baselines and filters act on the report afterwards, so they are no part of the key.
 */
#include "cli/pipeline.h"
#include "report/packed.h"

static CacheKey key_of_inputs(const Pipeline *pipeline, const char *purpose) {
    const LoadedProject *loaded = pipeline->loaded;
    const Config *config = pipeline->inputs->config;
    CacheKey key = cache_key_add_text((CacheKey){0}, purpose);
    key = cache_key_add(key, loaded->unit_keys, loaded->unit_count * sizeof(CacheKey));
    key = infer_key_add_models(key, (const char *const *)pipeline->inputs->model_files);
    key = cache_key_add_text(key, config->path ?: "");
    key = cache_key_add_text(key, project_database(pipeline->project) ?: "");
    for (guint p = 0; p < config->programs->len; p++) {
        const ProgramFiles *files = &g_array_index(config->programs, ProgramFiles, p);
        key = cache_key_add_text(key, files->name);
        for (size_t i = 0; i < loaded->unit_count; i++) {
            const Unit *unit = loaded->units[i];
            bool is_linked = config_matches(config, files->patterns, unit_string(unit, unit->file));
            key = cache_key_add(key, &is_linked, sizeof is_linked);
        }
    }
    return key;
}

void pipeline_report(const Pipeline *pipeline, const char *purpose, Report *report,
                     Reporter *analyse, const void *context) {
    if (!pipeline->inputs->use_cache) {
        analyse(pipeline, report, context);
        return;
    }
    g_autoptr(Cache) cache = cache_open();
    CacheKey key = key_of_inputs(pipeline, purpose);
    g_autoptr(GBytes) packed = cache_get(cache, key);
    if (!packed) {
        g_autoptr(Report) found = report_new();
        analyse(pipeline, found, context);
        packed = report_pack(found);
        /* A model may have been edited meanwhile. */
        if (cache_keys_equal(key, key_of_inputs(pipeline, purpose)))
            cache_put(cache, key, g_bytes_get_data(packed, NULL), g_bytes_get_size(packed));
    }
    report_add_packed(report, packed);
}
