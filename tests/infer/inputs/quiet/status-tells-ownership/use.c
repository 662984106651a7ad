#include "fetch.h"
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int print_value(const char *key, unsigned mode) {
    char *value, *prefix;
    bool decorated = (mode & 4) != 0;
    int length = fetch_length(key, &value);
    if (length < 0)
        return length;
    if (mode & 4)
        prefix = strdup("> ");
    if (decorated && prefix)
        fputs(prefix, stdout);
    puts(value);
    if (decorated)
        free(prefix);
    free(value);
    return 0;
}
