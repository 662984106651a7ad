/* libclang can list the headers that it read, but not those that it failed to find, on which
 * `__has_include` and the order of the include path depend. So this program defines the C library's
 * `open`, `stat` and `pread` itself, and libclang's calls come here. They go on through others.
 */
#undef _FILE_OFFSET_BITS /* which would give `open` and `open64` one name */
#undef _FORTIFY_SOURCE
#include "front/watch.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/index_map.h"
#include "base/overlay.h"
#include "cache/inputs.h"
#include "front/gcc.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static _Thread_local struct {
    GString *inputs; /* NULL while nothing is watched */
    IndexMap seen;
    char *folder;
    bool has_seen_libclang;
} watch;

static GHashTable *overlay;

void watch_redirect(GHashTable *redirections) {
    overlay = redirections;
}

static void (*editor)(int file, char *text, size_t size);

void watch_edit(void (*edit)(int file, char *text, size_t size)) {
    editor = edit;
}

static ssize_t read_edited(int file, void *text, size_t room, off64_t offset) {
    ssize_t size = preadv64(file, &(struct iovec){text, room}, 1, offset);
    if (editor && size > 0 && !offset)
        editor(file, text, size);
    return size;
}

/* The empty path does not exist. */
static char *redirect(const char *path) {
    if (gcc_header_is_replaced(path))
        return g_strdup("");
    g_auto(Located) located = overlay && *path ? overlay_locate(overlay, path) : (Located){0};
    return g_strdup(located.is_touched ? located.on_disk ?: "" : path);
}

static void note(InputKind kind, const char *path) {
    if (g_str_has_prefix(path, "/proc/") || g_str_has_prefix(path, "/dev/"))
        return;
    uint64_t hash = XXH3_64bits_withSeed(path, strlen(path), kind);
    if (index_map_get(&watch.seen, hash))
        return;
    index_map_put(&watch.seen, hash, true);
    g_autofree char *joined = *path == '/' ? NULL : g_build_filename(watch.folder, path, NULL);
    inputs_add(watch.inputs, kind, joined ?: path);
}

/* Returns `result`, that of a call that would have found an input of this kind. */
static int noted(int result, InputKind kind, const char *path) {
    int cause = errno;
    if (watch.inputs && *path && !gcc_header_is_replaced(path))
        note(result < 0 && (cause == ENOENT || cause == ENOTDIR) ? INPUT_MISSING : kind, path);
    errno = cause;
    return result;
}

static bool is_in_llvm(const void *address) {
    Dl_info library;
    return dladdr(address, &library) &&
           (strstr(library.dli_fname, "libLLVM") || strstr(library.dli_fname, "libclang"));
}

static int open_watched(const char *path, int flags, va_list rest, const void *caller) {
    bool has_mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE;
    if ((flags & O_ACCMODE) != O_RDONLY || has_mode)
        return openat64(AT_FDCWD, path, flags, has_mode ? va_arg(rest, mode_t) : 0);
    watch.has_seen_libclang = watch.has_seen_libclang || is_in_llvm(caller);
    /* Without O_NONBLOCK, a header that is a named pipe would hang the run. */
    g_autofree char *on_disk = redirect(path);
    int file = openat64(AT_FDCWD, on_disk, flags | O_NONBLOCK);
    struct stat64 status;
    bool is_folder = file >= 0 && fstat64(file, &status) == 0 && S_ISDIR(status.st_mode);
    return noted(file, is_folder ? INPUT_PRESENT : INPUT_READ, path);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
/* A libclang that was built for a glibc older than 2.33 calls `__xstat`. */
#define DEFINE_FUNCTIONS(suffix)                                                                   \
    int open##suffix(const char *path, int flags, ...) {                                           \
        va_list rest;                                                                              \
        va_start(rest, flags);                                                                     \
        int file = open_watched(path, flags, rest, __builtin_return_address(0));                   \
        va_end(rest);                                                                              \
        return file;                                                                               \
    }                                                                                              \
    int stat##suffix(const char *path, struct stat##suffix *status) {                              \
        g_autofree char *on_disk = redirect(path);                                                 \
        return noted(fstatat##suffix(AT_FDCWD, on_disk, status, 0), INPUT_PRESENT, path);          \
    }                                                                                              \
    ssize_t pread##suffix(int file, void *text, size_t room, off##suffix##_t offset) {             \
        return read_edited(file, text, room, offset);                                              \
    }                                                                                              \
    int __xstat##suffix(int version, const char *path, struct stat##suffix *status);               \
    int __xstat##suffix(G_GNUC_UNUSED int version, const char *path,                               \
                        struct stat##suffix *status) {                                             \
        return stat##suffix(path, status);                                                         \
    }
DEFINE_FUNCTIONS()
DEFINE_FUNCTIONS(64)
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

static const char *libclang_path(void) {
    static const char *path;
    Dl_info library;
    if (!path && dladdr(dlsym(RTLD_NEXT, "clang_createIndex"), &library))
        path = library.dli_fname;
    return path ?: "";
}

void watch_start(void) {
    watch.folder = g_get_current_dir();
    watch.inputs = g_string_new(NULL);
    note(INPUT_LIBRARY, libclang_path());
}

GVariant *watch_finish(void) {
    g_autoptr(GString) inputs = g_steal_pointer(&watch.inputs);
    index_map_clear(&watch.seen);
    g_clear_pointer(&watch.folder, g_free);
    return g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, inputs->str,
                                     watch.has_seen_libclang ? inputs->len : 0, 1);
}
