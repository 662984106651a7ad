#include "fetch.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int complain(const char *why) {
    fputs(why, stderr);
    return -1;
}

enum status fetch(const char *key, char **value) {
    if (!*key)
        return EMPTY;
    char *copy = strdup(key);
    if (!copy || *copy == '!') {
        free(copy);
        return REFUSED;
    }
    *value = copy;
    return DONE;
}

int fetch_length(const char *key, char **value) {
    switch (fetch(key, value)) {
    case DONE:
        return (int)strlen(*value);
    case EMPTY:
        return complain("empty\n");
    default:
        return -EINVAL;
    }
}
