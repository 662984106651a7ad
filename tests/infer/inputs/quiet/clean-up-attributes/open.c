#include "scoped.h"
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

int config_open(const char *path, struct config **out) {
    SCOPED(text_cleanup) char *copy = strdup(path);
    SCOPED(config_cleanup) struct config *c = calloc(1, sizeof *c);
    if (!copy || !c)
        return -ENOMEM;
    SCOPED(fd_cleanup) int fd = open(copy, O_RDONLY);
    if (fd < 0)
        return -ENOENT;
    if (!(c->file = fdopen(fd, "r")))
        return -ENOMEM;
    fd = -1;
    c->path = TAKE(copy);
    *out = TAKE(c);
    return 0;
}

bool config_exists(const char *path) {
    struct config *c;
    if (config_open(path, &c) < 0)
        return false;
    config_free(c);
    return true;
}
