#include "pool.h"
#include <stdlib.h>

static struct event *spare;
static int spare_count;

struct event *event_get(void) {
    struct event *e = spare;
    if (!e)
        return malloc(sizeof *e);
    spare = e->next;
    spare_count--;
    return e;
}

void event_put(struct event *e) {
    if (spare_count >= 1) {
        free(e);
        return;
    }
    e->next = spare;
    spare = e;
    spare_count++;
}
