/* The file is a checksum, then a GVariant of the entries in the order of their keys. */
#include "project/shards.h"

#include <string.h>

#include "base/error.h"
#include "base/read_files.h"
#include "cache/cache.h"

#define SHARD_TYPE "a(ayv)"

GHashTable *shard_new(void) {
    return g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref,
                                 (GDestroyNotify)g_variant_unref);
}

static CacheKey checksum_of(const void *bytes, size_t size) {
    return cache_key_add(cache_key_add_text((CacheKey){0}, "shard 1"), bytes, size);
}

static bool read_folder(GHashTable *shard, const char *path, GError **error) {
    g_autoptr(GDir) folder = g_dir_open(path, 0, error);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        bool is_folder =
            g_file_test(inner, G_FILE_TEST_IS_DIR) && !g_file_test(inner, G_FILE_TEST_IS_SYMLINK);
        if ((is_folder || g_str_has_suffix(name, ".parsed")) && !shard_read(shard, inner, error))
            return false;
    }
    return folder;
}

bool shard_read(GHashTable *shard, const char *path, GError **error) {
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return read_folder(shard, path, error);
    read_files_note(path);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, error);
    if (!file)
        return false;
    g_autoptr(GBytes) whole = g_mapped_file_get_bytes(file);
    size_t size;
    const CacheKey *checksum = g_bytes_get_data(whole, &size);
    if (size < sizeof *checksum ||
        !cache_keys_equal(*checksum, checksum_of(checksum + 1, size - sizeof *checksum)))
        return error_set(error, "%s is damaged, or was not written by `tenure parse`", path);
    g_autoptr(GBytes) rest =
        g_bytes_new_from_bytes(whole, sizeof *checksum, size - sizeof *checksum);
    g_autoptr(GVariant) entries =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(SHARD_TYPE), rest, true));
    for (size_t i = 0; i < g_variant_n_children(entries); i++) {
        g_autoptr(GVariant) key = NULL;
        GVariant *entry;
        g_variant_get_child(entries, i, "(@ayv)", &key, &entry);
        g_hash_table_insert(shard, g_variant_get_data_as_bytes(key), entry);
    }
    return true;
}

bool shard_write(GHashTable *shard, const char *path, GError **error) {
    GVariantBuilder rows;
    g_variant_builder_init(&rows, G_VARIANT_TYPE(SHARD_TYPE));
    g_autoptr(GList) keys = g_list_sort(g_hash_table_get_keys(shard), g_bytes_compare);
    for (GList *key = keys; key; key = key->next)
        g_variant_builder_add(&rows, "(@ayv)",
                              g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, key->data, true),
                              g_hash_table_lookup(shard, key->data));
    g_autoptr(GVariant) entries = g_variant_ref_sink(g_variant_builder_end(&rows));
    size_t size = g_variant_get_size(entries);
    g_autofree CacheKey *whole = g_malloc(sizeof *whole + size);
    g_variant_store(entries, whole + 1);
    *whole = checksum_of(whole + 1, size);
    return g_file_set_contents_full(path, (const char *)whole, sizeof *whole + size,
                                    G_FILE_SET_CONTENTS_NONE, 0666, error);
}
