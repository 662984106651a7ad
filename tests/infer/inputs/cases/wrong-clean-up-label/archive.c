#include "archive.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

int archive_open(const char *path, int entries, struct archive **out) {
    int status = -ENOMEM;
    struct archive *a = malloc(sizeof *a);
    if (!a)
        goto done;
    a->path = strdup(path);
    if (!a->path)
        goto free_archive;
    status = path_check(a->path);
    if (status < 0)
        goto free_path;
    status = -ENOMEM;
    a->index = calloc(entries + 1, 8);
    if (!a->index)
        goto free_path;
    status = index_check(a->index, entries);
    if (status < 0)
#ifdef FIXED
        goto free_index;
#else
        goto free_path;
#endif
    a->entries = entries;
    *out = a;
    return 0;
#ifdef FIXED
free_index:
    free(a->index);
#endif
free_path:
    free(a->path);
free_archive:
    free(a);
done:
    return status;
}
