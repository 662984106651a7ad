#define _GNU_SOURCE
#include "escape.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *escaped(char *text) {
    if (!strchr(text, '%'))
        return text;
    char *copy = strdup(text);
    for (char *c = copy; c && *c; c++)
        if (*c == '%')
            *c = '_';
    return copy;
}

const char *with_slash(const char *path, char **to_free) {
    *to_free = NULL;
    if (*path == '/')
        return path;
    if (asprintf(to_free, "/%s", path) == -1)
        abort();
    return *to_free;
}
