/* Items filed under keys, so that only those which share a key need be compared. */
#ifndef TENURE_INFER_CONFIRM_BINS_H
#define TENURE_INFER_CONFIRM_BINS_H

#include <glib.h>
#include <xxhash.h>

/* Unequal words may share a key, which costs only a comparison. */
static inline void *bin_key(uintptr_t kind, const void *a, const void *b) {
    uintptr_t words[] = {kind, (uintptr_t)a, (uintptr_t)b};
    return GSIZE_TO_POINTER(XXH3_64bits(words, sizeof words));
}

static inline GHashTable *bins_new(void) {
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
}

static inline void bins_add(GHashTable *bins, void *key, const void *item) {
    GPtrArray *bin = g_hash_table_lookup(bins, key);
    if (!bin)
        g_hash_table_insert(bins, key, bin = g_ptr_array_new());
    g_ptr_array_add(bin, (void *)item);
}

#endif
