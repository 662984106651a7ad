#include "track.h"
#include <stdlib.h>

struct track *track_new(int seconds) {
    struct track *t = malloc(sizeof *t);
    if (!t)
        abort();
    t->references = 1;
    t->seconds = seconds;
    return t;
}

struct track *track_ref(struct track *t) {
    t->references++;
    return t;
}

void track_unref(struct track *t) {
    if (t && --t->references == 0)
        free(t);
}
