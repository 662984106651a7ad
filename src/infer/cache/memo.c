/* The cache has a blob for each module, a *bucket*, with the entries that its routines used last.
 * An entry is a Label, the summary, and the rest of the analysis. */
#include "infer/cache/memo.h"

#include "base/index_map.h"
#include "infer/cache/stored.h"

typedef struct {
    Digest key;
    Digest of_summary;
    uint64_t size; /* of the whole entry */
} Label;

typedef struct {
    CacheKey key;
    GBytes *old;      /* or NULL */
    IndexMap offsets; /* an entry's key -> 1 + where it starts in `old` */
    _Atomic bool has_news;
} Bucket;

struct Memo {
    const Knowledge *knowledge;
    Cache *cache;
    Pool *pool;
    Digests digests;
    Marks *marks;
    Bucket *buckets;                   /* by module */
    const uint8_t *(*entries)[PASSES]; /* by routine: those of this run */
};

static Label label_of(const uint8_t *entry) {
    Label label;
    memcpy(&label, entry, sizeof label);
    return label;
}

static void open_bucket(Memo *memo, Bucket *bucket, const Unit *unit) {
    bucket->key = cache_key_add_text((CacheKey){0}, "summaries");
    bucket->key = cache_key_add(bucket->key, &memo->digests.world, sizeof(Digest));
    bucket->key = cache_key_add_text(bucket->key, unit_string(unit, unit->file));
    bucket->old = cache_get(memo->cache, bucket->key);
    size_t size = 0;
    const uint8_t *bytes = bucket->old ? g_bytes_get_data(bucket->old, &size) : NULL;
    for (size_t at = 0; at < size; at += label_of(bytes + at).size)
        index_map_put(&bucket->offsets, label_of(bytes + at).key, at + 1);
}

Memo *memo_open(const Knowledge *knowledge, const CacheKey *unit_keys, CacheKey models) {
    const Program *program = knowledge->program;
    Pool *pool = pool_new();
    Memo *memo = POOL_NEW(pool, Memo, 1);
    *memo = (Memo){
        .knowledge = knowledge,
        .cache = cache_open(),
        .pool = pool,
        .digests = digests_find(knowledge, unit_keys, models, pool),
        .buckets = POOL_NEW(pool, Bucket, program->module_count),
        .entries = pool_allocate(pool, knowledge->graph->routine_count * sizeof(void *[PASSES])),
    };
    memo->marks = marks_new(knowledge->graph, memo->digests.identities);
    for (uint32_t i = 0; i < program->module_count; i++)
        open_bucket(memo, &memo->buckets[i], program->modules[i].unit);
    return memo;
}

static Bucket *bucket_of(const Memo *memo, const Routine *routine) {
    return &memo->buckets[routine_module(routine) - memo->knowledge->program->modules];
}

static Digest add_summary(Digest key, const Walk *walk, const Routine *callee) {
    const KnownSummary *known = memo_known(walk_summary_of(walk, callee));
    return DIGEST(key, known ? known->digest : 0, callee->cycle == walk->routine->cycle);
}

static Digest key_of(const Memo *memo, const Routine *routine, unsigned pass) {
    const Usage *usage = memo->knowledge->usage;
    const Walk walk = {.knowledge = memo->knowledge, .routine = routine, .pass = pass};
    Digest key = DIGEST(memo->digests.routines[routine->number], pass);
    for (uint32_t i = 0; i < routine->callee_count; i++) {
        const Routine *callee = routine->callees[i];
        key = add_summary(key, &walk, callee);
        /* A path that knows which target a pointer holds calls that one. */
        if (!callee->function && callee->cycle != routine->cycle)
            for (uint32_t j = 0; j < callee->callee_count; j++)
                key = add_summary(key, &walk, callee->callees[j]);
    }
    if (!usage->precedes_handles[routine->number])
        for (uint32_t i = 0; i < usage->release_count; i++)
            key = add_summary(key, &walk, usage->releases[i]);
    return key;
}

static const Summary *with_label(const Summary *summary, Label label, Pool *lasting) {
    KnownSummary *known = POOL_NEW(lasting, KnownSummary, 1);
    *known = (KnownSummary){*summary, label.of_summary, label.key};
    return &known->summary;
}

static bool read_entry(Stream stream, Analysis *analysis) {
    Label label;
    stream_read(&stream, &label, sizeof label);
    const Summary *summary = stream_read_summary(&stream);
    *analysis = stream_read_analysis(&stream);
    analysis->summary = with_label(summary, label, stream.pool);
    return !stream.has_failed;
}

static Analysis analyse_anew(Memo *memo, const Routine *routine, unsigned pass, Digest key,
                             Pool *scratch, Stream stream) {
    Analysis analysis = analyse(memo->knowledge, routine, pass, scratch, stream.pool);
    g_autoptr(GByteArray) entry = stream.out = g_byte_array_sized_new(1 << 14);
    Label label = {.key = key};
    stream_write(&stream, &label, sizeof label);
    stream_write_summary(&stream, analysis.summary);
    label.of_summary = stream.has_failed
                           ? key
                           : digest_bytes(0, entry->data + sizeof label, entry->len - sizeof label);
    analysis.summary = with_label(analysis.summary, label, stream.pool);
    stream_write_analysis(&stream, &analysis);
    if (stream.has_failed)
        return analysis;
    label.size = entry->len;
    memcpy(entry->data, &label, sizeof label);
    memo->entries[routine->number][pass] = pool_copy(stream.pool, entry->data, entry->len);
    bucket_of(memo, routine)->has_news = true;
    return analysis;
}

Analysis memo_analyse(Memo *memo, const Routine *routine, unsigned pass, Pool *scratch,
                      Pool *lasting) {
    Stream stream = {memo->knowledge->program, memo->marks, routine->function, .pool = lasting};
    const Bucket *bucket = bucket_of(memo, routine);
    Digest key = key_of(memo, routine, pass);
    uint32_t offset = index_map_get(&bucket->offsets, key);
    if (offset) {
        Analysis analysis;
        stream.in = (const uint8_t *)g_bytes_get_data(bucket->old, NULL) + offset - 1;
        if (read_entry(stream, &analysis)) {
            memo->entries[routine->number][pass] = stream.in;
            return analysis;
        }
    }
    return analyse_anew(memo, routine, pass, key, scratch, stream);
}

const Digests *memo_digests(const Memo *memo) {
    return &memo->digests;
}

Cache *memo_cache(const Memo *memo) {
    return memo->cache;
}

Marks *memo_marks(const Memo *memo) {
    return memo->marks;
}

static void close_buckets(Memo *memo) {
    for (uint32_t i = 0; i < memo->knowledge->program->module_count; i++) {
        g_clear_pointer(&memo->buckets[i].old, g_bytes_unref);
        index_map_clear(&memo->buckets[i].offsets);
    }
}

void memo_save(Memo *memo) {
    const CallGraph *graph = memo->knowledge->graph;
    uint32_t bucket_count = graph->program->module_count;
    g_autofree GSList **entries = g_new0(GSList *, bucket_count);
    for (uint32_t i = 0; i < graph->routine_count; i++) {
        const Bucket *bucket = bucket_of(memo, graph->routines[i]);
        GSList **list = &entries[bucket - memo->buckets];
        for (unsigned pass = 0; bucket->has_news && pass < PASSES; pass++)
            if (memo->entries[i][pass])
                *list = g_slist_prepend(*list, (void *)memo->entries[i][pass]);
    }
    g_autoptr(GByteArray) blob = g_byte_array_new();
    for (uint32_t i = 0; i < bucket_count; i++) {
        g_byte_array_set_size(blob, 0);
        for (const GSList *entry = entries[i]; entry; entry = entry->next)
            g_byte_array_append(blob, entry->data, label_of(entry->data).size);
        if (blob->len)
            cache_put(memo->cache, memo->buckets[i].key, blob->data, blob->len);
        g_slist_free(entries[i]);
    }
    close_buckets(memo);
}

void memo_free(Memo *memo) {
    close_buckets(memo);
    marks_free(memo->marks);
    cache_close(memo->cache);
    pool_free(memo->pool);
}
