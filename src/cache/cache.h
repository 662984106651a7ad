/* Blobs kept between runs, each under a hash of all that it was made from.
 *
 * Nothing here can fail: a blob that is damaged, half written or from another build of tenure is
 * simply absent, and one that cannot be written is dropped. Any thread may get and put.
 */
#ifndef TENURE_CACHE_CACHE_H
#define TENURE_CACHE_CACHE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <tenure/annotations.h>

typedef struct Cache Cache;

typedef struct {
    uint64_t low, high;
} CacheKey;

/* A key that depends on `key` and on the bytes. Start from zero, with a name for the kind of blob.
 */
CacheKey cache_key_add(CacheKey key, const void *bytes, size_t size);
CacheKey cache_key_add_text(CacheKey key, const char *text);
/* A path that is the folder `root`, or below it, counts from there. */
CacheKey cache_key_add_path(CacheKey key, const char *root, const char *path);
/* The same for the paths in a compiler's flags, which end with NULL. */
CacheKey cache_key_add_flags(CacheKey key, const char *root, char *const *flags);
/* False, with `key` unchanged, if it is not a regular file that can be read. */
bool cache_key_add_file(CacheKey *key, const char *path);

static inline bool cache_keys_equal(CacheKey a, CacheKey b) {
    return a.low == b.low && a.high == b.high;
}

Cache *tn_own cache_open(void);
/* For blobs that another program makes. They last as long as its key is the same. */
Cache *tn_own cache_open_for(CacheKey program);

/* NULL when absent. The bytes are aligned to 16, and outlive the cache. Each blob is a file, so
 * store few large ones. */
GBytes *tn_own cache_get(Cache *cache, CacheKey key);
void cache_put(Cache *cache, CacheKey key, const void *bytes, size_t size);

/* Removes the blobs that were used longest ago, if the size limit is passed. */
void cache_close(Cache *tn_own cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cache, cache_close)

#endif
