#include "guests.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

int guest_invite(struct guests *all, const char *name) {
    struct guest *g = calloc(1, sizeof *g);
    if (!g || !(g->name = strdup(name)))
        abort();
    int status = guests_insert(all, g);
#ifdef FIXED
    if (status)
        guest_free(g);
#endif
    return status == -EEXIST ? 0 : status;
}
