#define _GNU_SOURCE
#include "names.h"
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *home;
static bool table_ready;
static int *table;

const char *home_folder(void) {
    if (!home)
        home = strdup("/home");
    return home;
}

int square(int n) {
    if (!table_ready) {
        table = calloc(16, sizeof *table);
        if (!table)
            abort();
        table_ready = true;
    }
    return table[n & 15] = n * n;
}

const char *numbered(int n) {
    static char *last;
    free(last);
    if (asprintf(&last, "#%d", n) < 0)
        last = NULL;
    return last;
}
