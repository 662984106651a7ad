/* A source's key covers its text and flags. Its headers are known only from an earlier parse, so
 * the blob lists them, with a hash of the state that they had. */
#include "project/unit_cache.h"

#include <time.h>

#include "base/installation.h"
#include "project/wire.h"

/* The answer, and the state of its inputs. */
#define ENTRY_TYPE "(@" LOWERED_TYPE "tt)"

struct UnitCache {
    Cache *blobs;
    CacheKey base;
    GHashTable *substitutes;
    struct timespec opened, parsing_started;
    Census *before, *after; /* parsing */
};

UnitCache *unit_cache_open(G_GNUC_UNUSED const char *root, GHashTable *substitutes) {
    UnitCache *cache = g_new0(UnitCache, 1);
    cache->substitutes = substitutes;
    clock_gettime(CLOCK_REALTIME, &cache->opened);
    cache->before = census_new(substitutes, NULL);
    cache->after = census_new(NULL, &cache->parsing_started);

    g_autofree char *worker = installation_helper("tenure-front");
    cache->base = cache_key_add_text(cache->base, worker);
    cache->blobs = cache_open_for(worker);
    const char *const read_by_clang[] = {"CPATH", "C_INCLUDE_PATH", "LD_LIBRARY_PATH"};
    for (size_t i = 0; i < G_N_ELEMENTS(read_by_clang); i++)
        cache->base = cache_key_add_text(cache->base, g_getenv(read_by_clang[i]) ?: "");
    return cache;
}

static bool find_key(const UnitCache *cache, Census *census, const Source *source, CacheKey *key) {
    *key = cache_key_add_text(cache->base, source->folder);
    for (char **flag = source->flags; *flag; flag++)
        *key = cache_key_add_text(*key, *flag);
    g_autoptr(GString) itself = g_string_new(NULL);
    inputs_add(itself, INPUT_READ, source->path);
    return census_add(census, itself->str, itself->len, key);
}

static bool find_state(Census *census, GVariant *answer, CacheKey *state) {
    g_autoptr(GVariant) inputs = g_variant_get_child_value(answer, LOWERED_INPUTS);
    *state = (CacheKey){0};
    return g_variant_get_size(inputs) &&
           census_add(census, g_variant_get_data(inputs), g_variant_get_size(inputs), state);
}

GVariant *unit_cache_get(UnitCache *cache, const Source *source) {
    CacheKey key, then, now;
    g_autoptr(GBytes) blob =
        find_key(cache, cache->before, source, &key) ? cache_get(cache->blobs, key) : NULL;
    if (!blob)
        return NULL;
    g_autoptr(GVariant) entry = g_variant_ref_sink(
        g_variant_new_from_bytes(G_VARIANT_TYPE("(" LOWERED_TYPE "tt)"), blob, true));
    g_autoptr(GVariant) answer = NULL;
    g_variant_get(entry, ENTRY_TYPE, &answer, &then.low, &then.high);
    bool is_current = find_state(cache->before, answer, &now) && cache_keys_equal(then, now);
    return is_current ? g_steal_pointer(&answer) : NULL;
}

static int64_t nanoseconds(struct timespec time) {
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

/* The clock that dates files lags by a few milliseconds. Until it has caught up, a file that was
 * just saved cannot be told from one that changes while it is parsed. */
void unit_cache_start_parsing(UnitCache *cache) {
    enum { MOST_WAITS = 100, MICROSECONDS = 200 };
    for (int i = 0; i < MOST_WAITS; i++) {
        clock_gettime(CLOCK_REALTIME_COARSE, &cache->parsing_started);
        if (nanoseconds(cache->parsing_started) > nanoseconds(cache->opened))
            return;
        g_usleep(MICROSECONDS);
    }
}

void unit_cache_put(UnitCache *cache, const Source *source, GVariant *answer) {
    CacheKey key, state;
    if (cache->substitutes || !find_key(cache, cache->after, source, &key) ||
        !find_state(cache->after, answer, &state))
        return;
    g_autoptr(GVariant) entry =
        g_variant_ref_sink(g_variant_new(ENTRY_TYPE, answer, state.low, state.high));
    cache_put(cache->blobs, key, g_variant_get_data(entry), g_variant_get_size(entry));
}

void unit_cache_close(UnitCache *cache) {
    cache_close(cache->blobs);
    census_free(cache->before);
    census_free(cache->after);
    g_free(cache);
}
