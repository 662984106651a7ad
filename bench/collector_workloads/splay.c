/* splay total|pause COUNT: a splay tree of COUNT nodes, each with a payload of 800 bytes, in which
 * nodes are replaced at random, five times over. Prints CPU milliseconds, in all or for the slowest
 * run of 16 operations, and a checksum. */
#include <stdlib.h>
#include <string.h>

#include "workload.h"

typedef struct {
    int32_t numbers[10];
    char text[32];
} Leaf;
TN_TYPE(Leaf);

/* At the lowest level both are leaves. */
TN_DECLARE(Payload);
struct Payload {
    tn_gc_t(Payload) const left, right;
};
TN_TYPE(Payload, NULL, TN_FIELD(tn_gc_t(Payload), left), TN_FIELD(tn_gc_t(Payload), right));

TN_DECLARE(Node);
struct Node {
    uint32_t key;
    tn_gc_t(Payload) const payload;
    tn_gc_t(Node) const left, right;
};
TN_TYPE(Node, NULL, TN_FIELD(tn_gc_t(Payload), payload), TN_FIELD(tn_gc_t(Node), left),
        TN_FIELD(tn_gc_t(Node), right));

enum { PAYLOAD_DEPTH = 3, ROUNDS = 5, OPERATIONS_PER_SAMPLE = 16 };

static Payload *payload_new(int depth, int32_t tag) {
    if (depth == 0)
        return (Payload *)NEW(Leaf, {tag, 1, 2, 3, 4, 5, 6, 7, 8, 9}, "a leaf of a payload");
    return NEW(Payload, payload_new(depth - 1, tag), payload_new(depth - 1, tag));
}

/* Top-down: brings the node nearest to `key` to the root. */
static Node *splay(Node *at, uint32_t key) {
    Node *sides = NEW(Node, .key = 0), *less = sides, *more = sides;
    while (key != at->key) {
        Node *next = key < at->key ? at->left : at->right;
        if (next && key < at->key && key < next->key) {
            SET(at->left, next->right);
            SET(next->right, at);
            at = next;
            next = at->left;
        } else if (next && key > at->key && key > next->key) {
            SET(at->right, next->left);
            SET(next->left, at);
            at = next;
            next = at->right;
        }
        if (!next)
            break;
        if (key < at->key) {
            SET(more->left, at);
            more = at;
        } else {
            SET(less->right, at);
            less = at;
        }
        at = next;
    }
    SET(less->right, at->left);
    SET(more->left, at->right);
    SET(at->left, sides->right);
    SET(at->right, sides->left);
    return at;
}

/* Keys do not repeat within the generator's period. */
static Node *insert(Node *root, uint32_t key) {
    Payload *payload = payload_new(PAYLOAD_DEPTH, (int32_t)(key >> 8));
    root = splay(root, key);
    Node *node = key > root->key ? NEW(Node, key, payload, root, root->right)
                                 : NEW(Node, key, payload, root->left, root);
    if (key > root->key)
        SET(root->right, NULL);
    else
        SET(root->left, NULL);
    return node;
}

/* Removes the node before the root, or the root if there is none, and adds its tag to the sum. */
static Node *remove_one(Node *root, long *sum) {
    Node *gone = root->left ? splay(root->left, root->key) : root;
    *sum += ((Leaf *)gone->payload->left->right->left)->numbers[0];
    if (gone == root)
        return root->right;
    SET(root->left, gone->left);
    return root;
}

int main(int count, char **arguments) {
    if (count != 3)
        return 2;
    bool sampling = strcmp(arguments[1], "pause") == 0;
    long size = atol(arguments[2]), sum = 0;
    double start = cpu_milliseconds(), sampled = start, longest = 0;
    OPEN_HEAP();
    Node *root = NEW(Node, .key = next_random(), .payload = payload_new(PAYLOAD_DEPTH, 0));
    for (long i = 1; i < (ROUNDS + 1) * size; i++) {
        root = insert(root, next_random());
        if (i >= size)
            root = remove_one(root, &sum);
        if (sampling && i % OPERATIONS_PER_SAMPLE == 0) {
            double now = cpu_milliseconds();
            longest = now - sampled > longest ? now - sampled : longest;
            sampled = now;
        }
    }
    printf("%f %ld\n", sampling ? longest : cpu_milliseconds() - start, sum);
    return 0;
}
