/* An object is used after one release, because another reference is known to be held. */
#pragma once
#include <stdatomic.h>

struct node {
    atomic_int count;
    struct node *parent;
    int size;
};

struct node *node_get(struct node *n);
struct node *node_new(struct node *parent);
void node_put(struct node *n);
int family_size(void);
