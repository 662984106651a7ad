/* A source's key covers its text and flags. Its headers are known only from an earlier parse, so
 * the blob lists them, with a hash of the state that they had. */
#include "project/unit_cache.h"

#include <time.h>

#include "base/installation.h"
#include "base/overlay.h"
#include "base/paths.h"
#include "cache/inputs.h"
#include "ir/move.h"
#include "ir/pack.h"
#include "project/job/wire.h"

/* The answer, the root of the checkout that it was made in, and the state of its inputs. */
#define ENTRY_TYPE "(" LOWERED_TYPE "aytt)"

struct UnitCache {
    Cache *blobs; /* or NULL */
    const LoadOptions *options;
    const char *root;
    CacheKey base;
    bool is_read_only; /* an earlier revision would push out today's files */
    struct timespec opened, parsing_started;
    GHashTable *substitutes;
    Census *before; /* parsing */
};

static gboolean is_redirection(void *path G_GNUC_UNUSED, void *substitute,
                               void *data G_GNUC_UNUSED) {
    return overlay_is_redirection(substitute);
}

UnitCache *unit_cache_open(const char *root, GHashTable *substitutes, const LoadOptions *options) {
    UnitCache *cache = g_new0(UnitCache, 1);
    cache->options = options;
    cache->root = root;
    cache->is_read_only = substitutes && g_hash_table_find(substitutes, is_redirection, NULL);
    clock_gettime(CLOCK_REALTIME, &cache->opened);
    cache->before = census_new(root, substitutes, NULL);
    cache->substitutes = substitutes;

    g_autofree char *worker = installation_helper("tenure-front");
    cache->base = cache_key_add_text(cache->base, worker);
    cache_key_add_file(&cache->base, worker);
    cache->blobs = options->use_cache ? cache_open_for(cache->base) : NULL;
    const char *const read_by_clang[] = {"CPATH", "C_INCLUDE_PATH", "LD_LIBRARY_PATH"};
    for (size_t i = 0; i < G_N_ELEMENTS(read_by_clang); i++)
        cache->base = cache_key_add_text(cache->base, g_getenv(read_by_clang[i]) ?: "");
    return cache;
}

static bool find_key(const UnitCache *cache, Census *census, const Source *source, CacheKey *key) {
    *key = cache_key_add_path(cache->base, cache->root, source->folder);
    *key = cache_key_add_flags(*key, cache->root, source->flags);
    g_autoptr(GString) itself = g_string_new(NULL);
    inputs_add(itself, INPUT_READ, source->path);
    return census_add(census, itself->str, itself->len, key);
}

static bool find_state(Census *census, GVariant *inputs, CacheKey *state) {
    *state = (CacheKey){0};
    return g_variant_get_size(inputs) &&
           census_add(census, g_variant_get_data(inputs), g_variant_get_size(inputs), state);
}

/* NULL if a file was reached from within the checkout and lies outside it. */
static GVariant *move_inputs(Move move, GVariant *inputs) {
    g_autoptr(GString) moved = g_string_new(NULL);
    const char *list = g_variant_get_data(inputs);
    for (size_t at = 0; at < g_variant_get_size(inputs); at += strlen(list + at) + 1) {
        const char *rest = path_past(move.from, list + at + 1);
        g_autofree char *path = rest ? g_strconcat(move.to, rest, NULL) : g_strdup(list + at + 1);
        if (rest && list[at] == INPUT_READ && strstr(rest, "/../")) {
            g_autofree char *tidy = path_tidy(path, NULL);
            if (!path_past(move.to, tidy))
                return NULL;
        }
        inputs_add(moved, list[at], path);
    }
    return g_variant_ref_sink(
        g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, moved->str, moved->len, 1));
}

static GVariant *move_answer(Move move, GVariant *answer, GVariant *inputs) {
    g_autoptr(GVariant) packed = NULL, errors = NULL, remarks = NULL;
    g_variant_get(answer, "(****)", &packed, &errors, NULL, &remarks);
    g_autoptr(GVariant) moved_errors = move_variant(move, errors);
    Unit unit;
    if (!moved_errors ||
        !unit_unpack(g_variant_get_data(packed), g_variant_get_size(packed), &unit))
        return NULL;
    g_autoptr(GBytes) moved = unit_move(&unit, move);
    return g_variant_ref_sink(
        g_variant_new("(****)", g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, moved, true),
                      moved_errors, inputs, remarks));
}

static bool take_entry(UnitCache *cache, CacheKey key, GVariant *entry, Parse *parse) {
    g_autoptr(GVariant) answer = NULL;
    Move move = {.to = cache->root};
    CacheKey then, now;
    g_variant_get(entry, "(*^&aytt)", &answer, &move.from, &then.low, &then.high);
    bool has_moved = !g_str_equal(move.from, move.to);
    g_autoptr(GVariant) listed = g_variant_get_child_value(answer, LOWERED_INPUTS);
    g_autoptr(GVariant) inputs = has_moved ? move_inputs(move, listed) : g_variant_ref(listed);
    if (!inputs || !find_state(cache->before, inputs, &now) || !cache_keys_equal(then, now))
        return false;
    parse->identity = parse_identity(answer, move.from);
    parse->answer = has_moved ? move_answer(move, answer, inputs) : g_steal_pointer(&answer);
    if (parse->answer && cache->options->new_shard)
        g_hash_table_insert(cache->options->new_shard, g_bytes_new(&key, sizeof key),
                            g_variant_ref(entry));
    return parse->answer;
}

bool unit_cache_get(UnitCache *cache, Parse *parse) {
    CacheKey key;
    if (!find_key(cache, cache->before, parse->source, &key))
        return false;
    g_autoptr(GBytes) name = g_bytes_new(&key, sizeof key);
    GVariant *given =
        cache->options->shard ? g_hash_table_lookup(cache->options->shard, name) : NULL;
    if (given && take_entry(cache, key, given, parse))
        return true;
    g_autoptr(GBytes) blob = cache->blobs ? cache_get(cache->blobs, key) : NULL;
    if (!blob)
        return false;
    g_autoptr(GVariant) entry =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(ENTRY_TYPE), blob, true));
    return take_entry(cache, key, entry, parse);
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

static void put_entry(UnitCache *cache, Census *after, const Parse *parse) {
    g_autoptr(GVariant) inputs = g_variant_get_child_value(parse->answer, LOWERED_INPUTS);
    CacheKey key, state;
    if (cache->is_read_only || !find_key(cache, after, parse->source, &key) ||
        !find_state(after, inputs, &state))
        return;
    g_autoptr(GVariant) entry = g_variant_ref_sink(
        g_variant_new("(*^aytt)", parse->answer, cache->root, state.low, state.high));
    if (cache->blobs)
        cache_put(cache->blobs, key, g_variant_get_data(entry), g_variant_get_size(entry));
    if (cache->options->new_shard)
        g_hash_table_insert(cache->options->new_shard, g_bytes_new(&key, sizeof key),
                            g_variant_ref(entry));
}

void unit_cache_put(UnitCache *cache, const GPtrArray *parses) {
    Census *after = census_new(cache->root, cache->substitutes, &cache->parsing_started);
    for (guint i = 0; i < parses->len; i++)
        put_entry(cache, after, parses->pdata[i]);
    census_free(after);
}

void unit_cache_close(UnitCache *cache) {
    g_clear_pointer(&cache->blobs, cache_close);
    census_free(cache->before);
    g_free(cache);
}
