#include "idioms.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int count_fields(const char *line) {
    char *copy = strdup(line), *rest = copy;
    if (!copy)
        return -1;
    char *first = strsep(&rest, ",");
    int n = 1;
    while (strsep(&rest, ","))
        n++;
    free(first);
    return n;
}

void log_release(void) {
    char *p = malloc(4);
    free(p);
    printf("released %p\n", (void *)p);
}

int resolved_length(const char *path) {
    char fixed[4096];
    char *a = realpath(path, fixed), *b = realpath(path, NULL);
    int n = a && b ? (int)strlen(a) : -1;
    free(b);
    return n;
}
