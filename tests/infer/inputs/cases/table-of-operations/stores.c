#include "store.h"
#include <stdlib.h>
#include <string.h>

static void *name_begin(const char *name) {
    return strdup(name);
}

static long name_size(void *state) {
    return (long)strlen(state) - 1;
}

static void name_end(void *state) {
    free(state);
}

static void *counter_begin(const char *name) {
    long *n = malloc(sizeof *n);
    if (n)
        *n = atoi(name);
    return n;
}

static long counter_size(void *state) {
    return *(long *)state;
}

static void counter_end(void *state) {
    free(state);
}
const struct store_ops name_store = {name_begin, name_size, name_end};
const struct store_ops counter_store = {
    .begin = counter_begin, .size = counter_size, .end = counter_end};
