#include "bag.h"
#include <assert.h>
#include <stdlib.h>

struct bag *bag_new(void (*destroy)(void *)) {
    struct bag *b = calloc(1, sizeof *b);
    if (!b)
        abort();
    b->destroy = destroy;
    return b;
}

void bag_add(struct bag *b, void *item) {
    assert(b->count < 4);
    b->items[b->count++] = item;
}

void bag_each(struct bag *b, void (*visit)(void *)) {
    for (int i = 0; i < b->count; i++)
        visit(b->items[i]);
}

void bag_free(struct bag *b) {
    if (b->destroy)
        bag_each(b, b->destroy);
    free(b);
}
