#include "node.h"
#include <stddef.h>

static void resize(struct node *n) {
    node_get(n);
    n->size++;
    node_put(n);
}

int family_size(void) {
    struct node *parent = node_new(NULL);
    struct node *child = node_new(parent);
    node_put(parent);
    resize(parent);
    resize(child);
    int size = parent->size + child->size;
    node_put(child);
    return size;
}
