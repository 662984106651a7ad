#include "window.h"
#include <stdlib.h>
#include <string.h>

void window_rename(struct window *w, const char *name) {
#ifdef FIXED
    char *copy = strdup(name);
    free(w->name);
    w->name = copy;
#else
    free(w->name);
    w->name = strdup(name);
#endif
}
