/* A cache that forgets what was used longest ago. It obeys `put KEY VALUE` and `get KEY` lines. */
#include <tenure.h>

tn_strict;

/* The entries form a ring, by index. Entry 0 is no entry: it lies between the oldest and newest. */
typedef struct {
    tn_string key, value;
    size_t newer, older;
} Entry;
TN_TYPE(Entry, NULL, TN_FIELD(tn_string, key), TN_FIELD(tn_string, value));
TN_VEC(Entry);
TN_MAP(Places, tn_string, size_t);

typedef struct {
    size_t capacity;
    tn_vec_t(Entry) entries;
    Places places;
} Cache;
TN_TYPE(Cache, NULL, TN_FIELD(tn_vec_t(Entry), entries), TN_FIELD(Places, places));

static Cache cache_new(size_t capacity) {
    Cache cache = {.capacity = capacity};
    tn_vec_push(&cache.entries, (Entry){0});
    return cache;
}

static void make_newest(Cache *tn_mut cache, size_t place) {
    size_t newer = tn_at(cache->entries, place).newer, older = tn_at(cache->entries, place).older;
    tn_at(cache->entries, newer).older = older;
    tn_at(cache->entries, older).newer = newer;
    size_t newest = tn_at(cache->entries, 0).older;
    tn_at(cache->entries, place).newer = 0;
    tn_at(cache->entries, place).older = newest;
    tn_at(cache->entries, newest).newer = place;
    tn_at(cache->entries, 0).older = place;
}

static tn_string *tn_mut tn_from(cache) cache_get(Cache *tn_mut cache, tn_str key) {
    const size_t *tn_ref found = tn_map_get(Places, &cache->places, key);
    if (!found)
        return NULL;
    size_t place = *found;
    make_newest(cache, place);
    return &tn_at(cache->entries, place).value;
}

static void cache_put(Cache *tn_mut cache, tn_str key, tn_str value) {
    tn_string *tn_mut old = cache_get(cache, key);
    if (old) {
        tn_replace(tn_string, old, tn_string_from(value));
        return;
    }
    size_t place = cache->entries.length;
    if (cache->places.length < cache->capacity) {
        tn_vec_push(&cache->entries, (Entry){.newer = place, .older = place});
    } else {
        place = tn_at(cache->entries, 0).newer;
        tn_map_remove(Places, &cache->places, tn_as_str(tn_at(cache->entries, place).key));
    }
    tn_replace(tn_string, &tn_at(cache->entries, place).key, tn_string_from(key));
    tn_replace(tn_string, &tn_at(cache->entries, place).value, tn_string_from(value));
    tn_map_insert(Places, &cache->places, tn_string_from(key), place);
    make_newest(cache, place);
}

int main(void) {
    tn_local(Cache) cache = cache_new(3);
    for (tn_local(tn_string) line = {0}; tn_read_line(stdin, &line);) {
        tn_str rest = tn_as_str(line), space = tn_str_from(" "), command, key;
        if (!tn_str_split(&rest, space, &command) || !tn_str_split(&rest, space, &key))
            continue;
        if (tn_str_equal(command, tn_str_from("put"))) {
            cache_put(&cache, key, rest);
        } else {
            const tn_string *tn_ref value = cache_get(&cache, key);
            puts(value ? tn_string_text(value) : "(none)");
        }
    }
}
