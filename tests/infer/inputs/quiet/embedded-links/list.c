#include "list.h"

void link_init(struct link *head) {
    head->next = head->previous = head;
}

void link_append(struct link *head, struct link *l) {
    l->previous = head->previous;
    l->next = head;
    head->previous->next = l;
    head->previous = l;
}

void link_remove(struct link *l) {
    l->previous->next = l->next;
    l->next->previous = l->previous;
}
