/* The queue calls the destructor that it is handed when it is full. */
#pragma once
#include <stdbool.h>

struct outbox {
    void *item;
    void (*destroy)(void *);
};

struct letter {
    int weight;
};

bool outbox_put(struct outbox *o, void *item, void (*destroy)(void *));
void outbox_clear(struct outbox *o);
int post_letter(struct outbox *o, int weight);
