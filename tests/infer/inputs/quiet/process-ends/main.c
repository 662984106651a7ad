#include "tool.h"
#include <err.h>
#include <error.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int name_length(const char *name) {
    char *copy = strdup(name);
    if (!copy)
        err(1, "strdup");
    if (*copy == '-') {
        free(copy);
        usage();
    }
    if (*copy == '/') {
        free(copy);
        error(2, 0, "no paths");
    }
    int length = strlen(copy);
    free(copy);
    return length;
}

int main(int argc, char **argv) {
    struct tool *t = calloc(1, sizeof *t);
    if (!t)
        return 1;
    t->name = strdup(argc > 1 ? argv[1] : "tool");
    t->log = fopen("/dev/null", "w");
    if (!t->name || !t->log)
        exit(1);
    exit(name_length(t->name) > 80);
}
