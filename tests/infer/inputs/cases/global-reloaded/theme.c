#include "theme.h"
#include <stdlib.h>
#include <string.h>

static struct theme *current;

void theme_unload(void) {
    if (current)
        free(current->name);
    free(current);
    current = NULL;
}

int theme_load(const char *name) {
    struct theme *t = calloc(1, sizeof *t);
    if (!t)
        return -1;
    t->name = strdup(name);
#ifdef FIXED
    theme_unload();
#endif
    current = t;
    return 0;
}
