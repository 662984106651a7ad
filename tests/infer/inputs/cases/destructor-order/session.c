#include "session.h"
#include <stdlib.h>

static void session_end(struct session *s) {
#ifdef FIXED
    channel_close(s->channel);
#endif
    free(s->transport);
#ifndef FIXED
    channel_close(s->channel);
#endif
}

void session_run(void) {
    struct session s;
    s.transport = calloc(1, sizeof *s.transport);
    if (!s.transport)
        return;
    s.channel = channel_open(s.transport);
    session_end(&s);
}
