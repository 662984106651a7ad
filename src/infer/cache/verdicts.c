/* Few functions have leads, so the cache has one blob for a program. An entry of it is a Label, the
 * hashes of the dependencies, and the faults. */
#include "infer/cache/verdicts.h"

#include "infer/cache/dependencies.h"
#include "infer/cache/stored.h"
#include "infer/confirm/examine.h"

typedef struct {
    Digest key;
    uint32_t dependency_count;
    uint32_t size; /* of the whole entry */
} Label;

struct Verdicts {
    const Knowledge *knowledge;
    const Memo *memo;
    Dependencies *dependencies;
    CacheKey key;
    GBytes *old;             /* or NULL */
    const uint8_t **entries; /* by routine: the old one with its key, until there is a new one */
    _Atomic bool has_news;
};

static Label label_of(const uint8_t *entry) {
    Label label;
    memcpy(&label, entry, sizeof label);
    return label;
}

static Digest key_of(const Verdicts *verdicts, uint32_t routine) {
    return DIGEST(dependencies_common(verdicts->dependencies),
                  memo_known(verdicts->knowledge->summaries[routine][PASSES - 1])->key);
}

static void find_old_entries(Verdicts *verdicts) {
    IndexMap offsets = {0};
    size_t size = 0;
    const uint8_t *bytes = g_bytes_get_data(verdicts->old, &size);
    for (size_t at = 0; at < size; at += label_of(bytes + at).size)
        index_map_put(&offsets, label_of(bytes + at).key, at + 1);
    for (uint32_t i = 0; i < verdicts->knowledge->graph->routine_count; i++) {
        uint32_t offset = index_map_get(&offsets, key_of(verdicts, i));
        verdicts->entries[i] = offset ? bytes + offset - 1 : NULL;
    }
    index_map_clear(&offsets);
}

Verdicts *verdicts_open(const Knowledge *knowledge, const Memo *memo) {
    const Unit *first = knowledge->program->modules[0].unit;
    CacheKey key = cache_key_add_text((CacheKey){0}, "faults");
    key = cache_key_add(key, &memo_digests(memo)->world, sizeof(Digest));
    key = cache_key_add_text(key, unit_string(first, first->file));
    Verdicts *verdicts = g_new(Verdicts, 1);
    *verdicts = (Verdicts){.knowledge = knowledge,
                           .memo = memo,
                           .dependencies = dependencies_find(knowledge, memo),
                           .key = key,
                           .old = cache_get(memo_cache(memo), key),
                           .entries = g_new0(const uint8_t *, knowledge->graph->routine_count)};
    if (verdicts->old)
        find_old_entries(verdicts);
    return verdicts;
}

static bool read_entry(const Verdicts *verdicts, Stream stream, Faults *faults) {
    Label label;
    stream_read(&stream, &label, sizeof label);
    for (uint32_t i = 0; i < label.dependency_count; i++) {
        Digest dependency;
        stream_read(&stream, &dependency, sizeof dependency);
        if (!dependencies_have(verdicts->dependencies, dependency))
            return false;
    }
    *faults = stream_read_faults(&stream);
    return !stream.has_failed;
}

static void write_dependency(Stream *stream, IndexMap *written, Digest dependency) {
    stream->has_failed |= !dependency;
    if (!dependency || index_map_get(written, dependency))
        return;
    index_map_put(written, dependency, 1);
    stream_write(stream, &dependency, sizeof dependency);
}

/* NULL if something in it has no name that lasts. */
static const uint8_t *make_entry(const Verdicts *verdicts, Stream stream, Digest key,
                                 const IndexMap *consulted, Faults faults) {
    g_autoptr(GPtrArray) files = stream.files = g_ptr_array_new();
    g_autoptr(GByteArray) body = stream.out = g_byte_array_new();
    stream_write_faults(&stream, faults);
    g_autoptr(GByteArray) entry = stream.out = g_byte_array_new();
    g_byte_array_set_size(entry, sizeof(Label));
    IndexMap written = {0};
    for (uint32_t i = 0; i < consulted->capacity; i++)
        if (consulted->slots[i].row)
            write_dependency(
                &stream, &written,
                dependencies_consulted(verdicts->dependencies, consulted->slots[i].key));
    for (guint i = 0; i < files->len; i++)
        write_dependency(&stream, &written,
                         dependencies_unit_with(verdicts->dependencies, files->pdata[i]));
    stream_write(&stream, body->data, body->len);
    memcpy(entry->data, &(Label){key, written.count, entry->len}, sizeof(Label));
    index_map_clear(&written);
    return stream.has_failed ? NULL : pool_copy(stream.pool, entry->data, entry->len);
}

Faults verdicts_examine(Verdicts *verdicts, const Routine *routine, const Analysis *analysis,
                        Pool *scratch, Pool *lasting) {
    const uint8_t **entry = &verdicts->entries[routine->number];
    Stream stream = {verdicts->knowledge->program, memo_marks(verdicts->memo), routine->function,
                     .in = *entry, .pool = lasting};
    Faults faults;
    if (*entry && read_entry(verdicts, stream, &faults))
        return faults;
    IndexMap consulted = {0};
    Knowledge knowledge = *verdicts->knowledge;
    knowledge.consulted = &consulted;
    faults = examine(&knowledge, routine, analysis, scratch, lasting);
    *entry = make_entry(verdicts, stream, key_of(verdicts, routine->number), &consulted, faults);
    if (*entry)
        verdicts->has_news = true;
    index_map_clear(&consulted);
    return faults;
}

static void save(const Verdicts *verdicts) {
    g_autoptr(GByteArray) blob = g_byte_array_new();
    for (uint32_t i = 0; i < verdicts->knowledge->graph->routine_count; i++)
        if (verdicts->entries[i])
            g_byte_array_append(blob, verdicts->entries[i], label_of(verdicts->entries[i]).size);
    cache_put(memo_cache(verdicts->memo), verdicts->key, blob->data, blob->len);
}

void verdicts_close(Verdicts *verdicts) {
    if (verdicts->has_news)
        save(verdicts);
    g_clear_pointer(&verdicts->old, g_bytes_unref);
    g_free(verdicts->entries);
    dependencies_free(verdicts->dependencies);
    g_free(verdicts);
}
