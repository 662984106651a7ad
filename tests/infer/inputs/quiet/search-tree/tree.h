/* Nodes are inserted and removed through pointers to pointers, and rotated. */
#pragma once

struct tree {
    struct tree *child[2];
    int key;
    char *label;
};

void tree_insert(struct tree **at, int key);
void tree_rotate(struct tree **at, int side);
void tree_clear(struct tree **root);
void sort_keys(const int *keys, int count);
