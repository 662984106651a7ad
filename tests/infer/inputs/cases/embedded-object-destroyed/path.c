#include "path.h"
#include <stdlib.h>

void path_init(struct path *p, int count) {
    p->points = calloc(count, sizeof *p->points);
    p->count = p->points ? count : 0;
}

void path_finish(struct path *p) {
    free(p->points);
}

void path_destroy(struct path *p) {
    path_finish(p);
    free(p);
}
