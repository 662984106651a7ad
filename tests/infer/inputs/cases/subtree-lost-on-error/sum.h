/* A recursive parser loses the left operand when the right one is bad. */
#pragma once

struct node {
    struct node *left, *right;
    int digit;
};

struct node *node_new(struct node *left, struct node *right, int digit);
void node_free(struct node *n);
struct node *parse_sum(const char **at);
