/* The callee releases its argument on failure too, and so does the caller. */
#pragma once
#include <stddef.h>

struct wire {
    char *pending;
    size_t limit;
};

int wire_submit(struct wire *w, char *packet);
int packet_send_text(struct wire *w, const char *text);
