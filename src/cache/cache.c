/* A blob's file is its checksum, then its bytes. A file is never changed once written, only
 * unlinked, so it is safe to map while other runs go on.
 *
 * The files are spread over 16 folders, each with its share of the size limit, so that a run that
 * wrote one blob need not look at them all.
 */
#include "cache/cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/moving.h"

enum { SHARDS = 16, NAME_LENGTH = 32, DEFAULT_MEGABYTES = 2048, SECONDS_BETWEEN_TOUCHES = 3600 };

struct Cache {
    char *folder;
    CacheKey build;
    uint64_t shard_limit, largest_blob;
    guint written_shards; /* a bit for each */
};

CacheKey cache_key_add(CacheKey key, const void *bytes, size_t size) {
    XXH128_hash_t added = XXH3_128bits(bytes, size);
    uint64_t both[] = {key.low, key.high, added.low64, added.high64};
    XXH128_hash_t sum = XXH3_128bits(both, sizeof both);
    return (CacheKey){sum.low64, sum.high64};
}

CacheKey cache_key_add_text(CacheKey key, const char *text) {
    return cache_key_add(key, text, strlen(text));
}

CacheKey cache_key_add_path(CacheKey key, const char *root, const char *path) {
    const char *rest = path_past(root, path);
    key.low += rest != NULL;
    return cache_key_add_text(key, rest ?: path);
}

/* A path in a macro becomes part of the program, so it counts as it is. */
CacheKey cache_key_add_flags(CacheKey key, const char *root, char *const *flags) {
    for (; *flags; flags++) {
        size_t name = g_str_has_prefix(*flags, "-D") ? strlen(*flags) : strcspn(*flags, "/");
        key = cache_key_add_path(cache_key_add(key, *flags, name), root, *flags + name);
    }
    return key;
}

bool cache_key_add_file(CacheKey *key, const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    struct stat status;
    ssize_t count = fstat(file, &status) == 0 && S_ISREG(status.st_mode) ? 1 : -1;
    CacheKey sum = *key;
    char chunk[1 << 16];
    while (count > 0 && (count = TEMP_FAILURE_RETRY(read(file, chunk, sizeof chunk))) > 0)
        sum = cache_key_add(sum, chunk, count);
    close(file);
    if (count == 0)
        *key = sum;
    return count == 0;
}

/* The XDG specification has a relative path ignored, which GLib does not do. */
static char *cache_folder(void) {
    const char *named = g_getenv("TENURE_CACHE_DIR"), *shared = g_get_user_cache_dir();
    if (named && *named)
        return g_strdup(named);
    return g_path_is_absolute(shared)
               ? g_build_filename(shared, "tenure", NULL)
               : g_build_filename(g_get_home_dir(), ".cache", "tenure", NULL);
}

Cache *cache_open_for(CacheKey program) {
    Cache *cache = g_new0(Cache, 1);
    cache->folder = cache_folder();
    guint64 megabytes = DEFAULT_MEGABYTES;
    g_ascii_string_to_unsigned(g_getenv("TENURE_CACHE_MB") ?: "", 10, 0, G_MAXUINT32, &megabytes,
                               NULL);
    cache->shard_limit = (megabytes << 20) / SHARDS;
    struct rlimit file_size; /* writing past it would end the process */
    getrlimit(RLIMIT_FSIZE, &file_size);
    cache->largest_blob = MIN(cache->shard_limit, file_size.rlim_cur);
    cache->build = cache_key_add_text(program, TENURE_VERSION);
    return cache;
}

Cache *cache_open(void) {
    CacheKey program = {0};
    cache_key_add_file(&program, "/proc/self/exe");
    return cache_open_for(program);
}

static CacheKey for_this_build(const Cache *cache, CacheKey key) {
    return cache_key_add(cache->build, &key, sizeof key);
}

static char *shard_folder(const Cache *cache, unsigned shard) {
    return g_strdup_printf("%s/%x", cache->folder, shard);
}

static char *blob_path(const Cache *cache, CacheKey key) {
    g_autofree char *folder = shard_folder(cache, key.low % SHARDS);
    return g_strdup_printf("%s/%016" PRIx64 "%016" PRIx64, folder, key.high, key.low);
}

GBytes *cache_get(Cache *cache, CacheKey key) {
    key = for_this_build(cache, key);
    g_autofree char *path = blob_path(cache, key);
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return NULL;
    struct stat status;
    if (fstat(file, &status) == 0 && status.st_mtime < time(NULL) - SECONDS_BETWEEN_TOUCHES)
        futimens(file, NULL);
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(file, false, NULL);
    close(file);
    if (!mapped || g_mapped_file_get_length(mapped) < sizeof(CacheKey))
        return NULL;

    g_autoptr(GBytes) whole = g_mapped_file_get_bytes(mapped);
    const CacheKey *checksum = g_bytes_get_data(whole, NULL);
    size_t size = g_bytes_get_size(whole) - sizeof *checksum;
    if (!cache_keys_equal(*checksum, cache_key_add(key, checksum + 1, size)))
        return NULL;
    return g_bytes_new_from_bytes(whole, sizeof *checksum, size);
}

void cache_put(Cache *cache, CacheKey key, const void *bytes, size_t size) {
    key = for_this_build(cache, key);
    unsigned shard = key.low % SHARDS;
    if (size + sizeof(CacheKey) > cache->largest_blob)
        return;
    g_atomic_int_or(&cache->written_shards, 1u << shard);
    g_autofree char *folder = shard_folder(cache, shard);
    g_mkdir_with_parents(folder, 0700);
    g_autofree char *path = blob_path(cache, key);
    unlink(path);
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0)
        return;
    CacheKey checksum = cache_key_add(key, bytes, size);
    struct iovec parts[] = {{&checksum, sizeof checksum}, {(void *)bytes, size}};
    if (writev(file, parts, G_N_ELEMENTS(parts)) != (ssize_t)(sizeof checksum + size))
        unlink(path);
    close(file);
}

typedef struct {
    char name[NAME_LENGTH + 1];
    struct timespec used;
    uint64_t size;
} Blob;

static int newest_first(gconstpointer first, gconstpointer second) {
    struct timespec a = ((const Blob *)first)->used, b = ((const Blob *)second)->used;
    return a.tv_sec == b.tv_sec ? (int)(b.tv_nsec - a.tv_nsec) : a.tv_sec < b.tv_sec ? 1 : -1;
}

/* The folder may be one that the user has other files in. */
static bool is_blob_name(const char *name) {
    return strspn(name, "0123456789abcdef") == NAME_LENGTH && !name[NAME_LENGTH];
}

static void trim_shard(const Cache *cache, unsigned shard) {
    g_autofree char *path = shard_folder(cache, shard);
    DIR *folder = opendir(path);
    if (!folder)
        return;
    g_autoptr(GArray) blobs = g_array_new(false, false, sizeof(Blob));
    for (struct dirent *entry; (entry = readdir(folder));) {
        struct stat status;
        if (!is_blob_name(entry->d_name) || fstatat(dirfd(folder), entry->d_name, &status, 0) != 0)
            continue;
        Blob blob = {.used = status.st_mtim, .size = MAX(status.st_size, status.st_blocks * 512)};
        g_strlcpy(blob.name, entry->d_name, sizeof blob.name);
        g_array_append_val(blobs, blob);
    }
    g_array_sort(blobs, newest_first);
    uint64_t total = 0;
    for (guint i = 0; i < blobs->len; i++) {
        const Blob *blob = &g_array_index(blobs, Blob, i);
        total += blob->size;
        if (total > cache->shard_limit)
            unlinkat(dirfd(folder), blob->name, 0);
    }
    closedir(folder);
}

void cache_close(Cache *cache) {
    for (unsigned shard = 0; shard < SHARDS; shard++)
        if (cache->written_shards & 1u << shard)
            trim_shard(cache, shard);
    g_free(cache->folder);
    g_free(cache);
}
