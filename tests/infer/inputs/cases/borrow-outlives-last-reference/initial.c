#include "reply.h"

int first_initial(const char *query) {
    struct reply *r = reply_fetch(query);
    const char *body = reply_body(r);
#ifdef FIXED
    int initial = body[0];
#endif
    reply_put(r);
#ifndef FIXED
    int initial = body[0];
#endif
    return initial;
}
