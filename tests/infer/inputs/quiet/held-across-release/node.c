#include "node.h"
#include <stdatomic.h>
#include <stdlib.h>

struct node *node_get(struct node *n) {
    atomic_fetch_add(&n->count, 1);
    return n;
}

struct node *node_new(struct node *parent) {
    struct node *n = calloc(1, sizeof *n);
    if (!n)
        abort();
    atomic_init(&n->count, 1);
    n->parent = parent ? node_get(parent) : NULL;
    return n;
}

void node_put(struct node *n) {
    while (n && atomic_fetch_sub(&n->count, 1) == 1) {
        struct node *parent = n->parent;
        free(n);
        n = parent;
    }
}
