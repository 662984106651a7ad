#include "route.h"
#include <stdlib.h>
#include <string.h>

struct route *route_create(void) {
    return calloc(1, sizeof(struct route));
}

int route_add_stop(struct route *r, const char *name, const char *platform) {
    struct stop *s = malloc(sizeof *s);
    if (!s)
        return -1;
    s->name = strdup(name);
    s->platform = strdup(platform);
    s->next = r->first;
    r->first = s;
    return ++r->length;
}
