/* A waiter on the stack stays on the list after a timeout. */
#pragma once

struct ring {
    struct ring *next, *previous;
};

struct waiter {
    struct ring link;
    int woken;
};

struct gate {
    struct ring waiters;
};

void ring_add(struct ring *head, struct ring *r);
void ring_remove(struct ring *r);
int gate_wait(struct gate *g, int patience);
void gate_open(struct gate *g);
