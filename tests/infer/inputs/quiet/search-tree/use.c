#include "tree.h"
#include <stddef.h>

void sort_keys(const int *keys, int count) {
    struct tree *root = NULL;
    for (int i = 0; i < count; i++)
        tree_insert(&root, keys[i]);
    tree_clear(&root);
}
