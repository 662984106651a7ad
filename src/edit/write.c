/* Puts edits in place: in every file, or in none.
 *
 * A file is overwritten, never replaced, which keeps its mode, owner, links and extended
 * attributes. Until the last one is on disk, a copy of each old text lies beside it, so that even a
 * power cut loses nothing. Signals wait, and a write that fails undoes the others.
 */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "edit/file.h"
#include "edit/parse.h"

static const char *path_of(const EditedFile *file) {
    return file->paths->pdata[0];
}

/* The mode counts too, since root may write anything. */
static bool is_writable(const EditedFile *file, GError **error) {
    struct stat status;
    if (stat(path_of(file), &status) == 0 &&
        (!(status.st_mode & S_IWUSR) || access(path_of(file), W_OK) != 0))
        return error_set(error, "%s is read-only", path_of(file));
    return true;
}

static bool is_as_read(const EditedFile *file, GError **error) {
    g_autofree char *text = NULL;
    size_t size;
    if (!g_file_get_contents(path_of(file), &text, &size, error))
        return false;
    return (size == file->size && memcmp(text, file->text, size) == 0) ||
           error_set(error, "%s has changed since it was read", path_of(file));
}

/* Closes the descriptor, which may be -1. On failure, errno says why. */
static bool fill(int descriptor, const char *text, size_t size) {
    struct stat old, new;
    if (descriptor < 0)
        return false;
    bool is_done = fstat(descriptor, &old) == 0;
    for (size_t at = 0; is_done && at < size;) {
        ssize_t written = write(descriptor, text + at, size - at);
        is_done = written > 0;
        at += is_done ? (size_t)written : 0;
    }
    is_done = is_done && ftruncate(descriptor, (off_t)size) == 0 && fsync(descriptor) == 0;
    int cause = errno;
    if (is_done && fstat(descriptor, &new) == 0 && new.st_mode != old.st_mode)
        (void)fchmod(descriptor, old.st_mode); /* writing clears the set-id bits */
    close(descriptor);
    errno = cause;
    return is_done;
}

static int open_to_overwrite(const EditedFile *file) {
    return open(path_of(file), O_WRONLY | O_CLOEXEC);
}

static bool back_up(const EditedFile *file, GPtrArray *backups, GError **error) {
    g_autofree char *path = g_strconcat(path_of(file), ".tenure-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(path, O_WRONLY | O_CLOEXEC, 0600);
    if (descriptor >= 0)
        g_ptr_array_add(backups, g_steal_pointer(&path));
    return fill(descriptor, file->text, file->size) ||
           error_set(error, "cannot keep a copy beside %s: %s", path_of(file), g_strerror(errno));
}

/* `touched` counts the files that no longer have their old text for certain. */
static bool overwrite(const EditedFile *file, guint *touched, GError **error) {
    g_autoptr(GString) text = edited_text(file);
    int descriptor = open_to_overwrite(file);
    *touched += descriptor >= 0;
    return fill(descriptor, text->str, text->len) ||
           error_set(error, "cannot write %s: %s", path_of(file), g_strerror(errno));
}

/* A backup that is still needed is taken off the list, and named in the error. */
static bool restore(const GPtrArray *files, guint touched, GPtrArray *backups, GError **error) {
    bool is_restored = true;
    for (guint i = touched; i--;) { /* the last gives back the space that it took */
        const EditedFile *file = files->pdata[i];
        if (fill(open_to_overwrite(file), file->text, file->size))
            continue;
        g_autofree char *backup = g_ptr_array_steal_index(backups, i);
        g_prefix_error(error, "the old text of %s is in %s; ", path_of(file), backup);
        is_restored = false;
    }
    return is_restored;
}

bool edits_write(const Edits *edits, const Project *project, GError **error) {
    g_autoptr(GPtrArray) files = edited_files(edits);
    g_autoptr(GPtrArray) backups = g_ptr_array_new_with_free_func(g_free);
    bool is_well = true;
    for (guint i = 0; is_well && i < files->len; i++)
        is_well = is_writable(files->pdata[i], error);
    is_well = is_well && edits_parse(edits, project, error);

    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &usual);
    sighandler_t on_size_limit = signal(SIGXFSZ, SIG_IGN);
    guint touched = 0;
    for (guint i = 0; is_well && i < files->len; i++)
        is_well = is_as_read(files->pdata[i], error) && back_up(files->pdata[i], backups, error);
    for (guint i = 0; is_well && i < files->len; i++)
        is_well = overwrite(files->pdata[i], &touched, error);
    if (!is_well && restore(files, touched, backups, error))
        g_prefix_error(error, "nothing was written: ");
    for (guint i = 0; i < backups->len; i++)
        unlink(backups->pdata[i]);
    signal(SIGXFSZ, SIG_IGN); /* drops one that is pending */
    signal(SIGXFSZ, on_size_limit);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    return is_well;
}
