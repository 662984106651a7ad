#include "run/destination.h"

#include <errno.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/read_files.h"

static bool cannot_write(const Destination *destination, GError **error) {
    return error_set(error, "cannot write the report to %s: %s", destination->path,
                     g_strerror(errno));
}

static bool has_contents(const Destination *destination) {
    struct stat status;
    return fstat(fileno(destination->file), &status) == 0 && S_ISREG(status.st_mode) &&
           status.st_size > 0;
}

bool destination_open(Destination *destination, const char *path, char **command, GError **error) {
    *destination = (Destination){.path = path, .openings = -1};
    g_autofree char *program = g_find_program_in_path(command[0]);
    read_files_note(program ?: command[0]);
    read_files_note("/dev/stdin");
    for (char **word = command + 1; *word; word++) {
        const char *equals = strchr(*word, '=');
        read_files_note(*word);
        if (equals)
            read_files_note(equals + 1);
    }
    if (!read_files_spare("--output", path, error))
        return false;
    if (!(destination->file = fopen(path, "ae")))
        return cannot_write(destination, error);
    if (has_contents(destination) && (destination->openings = inotify_init1(IN_CLOEXEC)) >= 0)
        inotify_add_watch(destination->openings, path, IN_OPEN | IN_ONESHOT);
    return true;
}

bool destination_empty(const Destination *destination, GError **error) {
    int waiting = 0;
    if (destination->openings >= 0 && ioctl(destination->openings, FIONREAD, &waiting) == 0 &&
        waiting)
        read_files_note(destination->path);
    if (waiting && !read_files_spare("--output", destination->path, error))
        return false;
    return !has_contents(destination) || ftruncate(fileno(destination->file), 0) == 0 ||
           cannot_write(destination, error);
}

bool destination_close(Destination *destination, GError **error) {
    if (destination->openings >= 0)
        close(destination->openings);
    bool has_failed = ferror(destination->file);
    return (fclose(destination->file) == 0 && !has_failed) || cannot_write(destination, error);
}
