#include "tree.h"
#include <stdlib.h>
#include <string.h>

void tree_insert(struct tree **at, int key) {
    while (*at) {
        if ((*at)->key == key)
            return;
        at = &(*at)->child[key > (*at)->key];
    }
    if ((*at = calloc(1, sizeof **at))) {
        (*at)->key = key;
        (*at)->label = strdup("leaf");
    }
}

void tree_rotate(struct tree **at, int side) {
    struct tree *top = *at, *up = top->child[side];
    top->child[side] = up->child[!side];
    up->child[!side] = top;
    *at = up;
}

void tree_clear(struct tree **root) {
    while (*root) {
        struct tree *t = *root;
        if (t->child[0]) {
            tree_rotate(root, 0);
            continue;
        }
        *root = t->child[1];
        free(t->label);
        free(t);
    }
}
