#include "link.h"
#include <stdlib.h>

struct link *link_establish(int window) {
    struct link *l = malloc(sizeof *l);
    if (!l)
        return NULL;
    if (link_start(l) != 0) {
        free(l);
        return NULL;
    }
    if (window < 1) {
#ifdef FIXED
        link_close(l);
#else
        free(l);
#endif
        return NULL;
    }
    l->window = window;
    return l;
}
