#include "gate.h"

int gate_wait(struct gate *g, int patience) {
    struct waiter w = {.woken = 0};
    ring_add(&g->waiters, &w.link);
    if (patience == 0) {
#ifdef FIXED
        ring_remove(&w.link);
#endif
        return -1;
    }
    gate_open(g);
    ring_remove(&w.link);
    return w.woken;
}

void gate_open(struct gate *g) {
    for (struct ring *r = g->waiters.next; r != &g->waiters; r = r->next)
        ((struct waiter *)r)->woken = 1;
}
