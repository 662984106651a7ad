#include "session.h"
#include <stdlib.h>

struct channel *channel_open(struct transport *t) {
    struct channel *c = malloc(sizeof *c);
    if (!c)
        abort();
    c->transport = t;
    t->channels++;
    return c;
}

void channel_close(struct channel *c) {
    c->transport->channels--;
    free(c);
}
