#include "gate.h"

void ring_add(struct ring *head, struct ring *r) {
    r->next = head->next;
    r->previous = head;
    head->next->previous = r;
    head->next = r;
}

void ring_remove(struct ring *r) {
    r->previous->next = r->next;
    r->next->previous = r->previous;
}
