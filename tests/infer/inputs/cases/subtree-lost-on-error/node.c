#include "sum.h"
#include <stdlib.h>

struct node *node_new(struct node *left, struct node *right, int digit) {
    struct node *n = malloc(sizeof *n);
    if (!n)
        abort();
    *n = (struct node){left, right, digit};
    return n;
}

void node_free(struct node *n) {
    if (!n)
        return;
    node_free(n->left);
    node_free(n->right);
    free(n);
}
