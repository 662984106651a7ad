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
    key = cache_key_add(key, &loaded->identity, sizeof loaded->identity);
    key = infer_key_add_models(key, NULL);
    for (char **model = pipeline->inputs->model_files; *model; model++) {
        key = cache_key_add_path(key, loaded->root, *model);
        cache_key_add_file(&key, *model);
    }
    key = cache_key_add_path(key, loaded->root, config->path ?: "");
    key = cache_key_add_path(key, loaded->root, project_database(pipeline->project) ?: "");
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

/* A blob is a packed report, and the root of the checkout that its paths are in. */
#define STORED_TYPE "(ayay)"

static GBytes *fetch(Cache *cache, CacheKey key, const char *root) {
    g_autoptr(GBytes) blob = cache_get(cache, key);
    if (!blob)
        return NULL;
    g_autoptr(GVariant) stored =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(STORED_TYPE), blob, true));
    g_autoptr(GVariant) bytes = NULL;
    Move move = {.to = root};
    g_variant_get(stored, "(@ay^&ay)", &bytes, &move.from);
    g_autoptr(GBytes) packed = g_variant_get_data_as_bytes(bytes);
    return g_str_equal(move.from, root) ? g_steal_pointer(&packed)
                                        : report_move_packed(packed, move);
}

static void store(Cache *cache, CacheKey key, const char *root, GBytes *packed) {
    g_autoptr(GVariant) stored = g_variant_ref_sink(g_variant_new(
        "(@ay^ay)", g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, packed, true), root));
    cache_put(cache, key, g_variant_get_data(stored), g_variant_get_size(stored));
}

void pipeline_report(const Pipeline *pipeline, const char *purpose, Report *report,
                     Reporter *analyse, const void *context) {
    if (!pipeline->inputs->use_cache || pipeline->inputs->focus) {
        analyse(pipeline, report, context);
        return;
    }
    g_autoptr(Cache) cache = cache_open();
    CacheKey key = key_of_inputs(pipeline, purpose);
    g_autoptr(GBytes) packed = fetch(cache, key, pipeline->loaded->root);
    if (!packed) {
        g_autoptr(Report) found = report_new();
        analyse(pipeline, found, context);
        packed = report_pack(found);
        /* A model may have been edited meanwhile. */
        if (cache_keys_equal(key, key_of_inputs(pipeline, purpose)))
            store(cache, key, pipeline->loaded->root, packed);
    }
    report_add_packed(report, packed);
}
