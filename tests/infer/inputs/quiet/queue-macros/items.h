/* Items sit on two lists at once, move between lists, and are drained from the head. */
#pragma once
#include <stddef.h>
#include <sys/queue.h>

struct item {
    TAILQ_ENTRY(item) order;
    LIST_ENTRY(item) marked;
    int is_marked;
    char *text;
};

TAILQ_HEAD(items, item);
LIST_HEAD(marks, item);

void item_add(struct items *all, struct marks *marks, int mark);
void item_remove(struct items *all, struct item *it);
void shuffle_items(int count);
