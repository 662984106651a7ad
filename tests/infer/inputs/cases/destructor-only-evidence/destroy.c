#include "route.h"
#include <stdlib.h>

void route_drop_first(struct route *r) {
    struct stop *s = r->first;
    if (!s)
        return;
    r->first = s->next;
    free(s->name);
    free(s->platform);
    free(s);
}

void route_destroy(struct route *r) {
    struct stop *next;
    for (struct stop *s = r->first; s; s = next) {
        next = s->next;
        free(s->name);
#ifdef FIXED
        free(s->platform);
#endif
        free(s);
    }
    free(r);
}
