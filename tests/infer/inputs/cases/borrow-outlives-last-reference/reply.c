#include "reply.h"
#include <stdlib.h>
#include <string.h>

struct reply *reply_fetch(const char *body) {
    struct reply *r = malloc(sizeof *r);
    if (!r || !(r->body = strdup(body)))
        abort();
    r->references = 1;
    return r;
}

void reply_hold(struct reply *r) {
    r->references++;
}

void reply_put(struct reply *r) {
    if (--r->references > 0)
        return;
    free(r->body);
    free(r);
}

const char *reply_body(struct reply *r) {
    return r->body;
}
