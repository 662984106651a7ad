/* With -DBOX, Box and its generated drop; otherwise malloc and a drop that is written out. */
#include "harness.h"

#ifdef BOX
#include <tenure.h>

TN_DECLARE(Node);
struct Node {
    uint64_t key;
    tn_box_t(Node) left, right;
};
TN_TYPE(Node, NULL, TN_FIELD(tn_box_t(Node), left), TN_FIELD(tn_box_t(Node), right));

#define NEW(T, ...) tn_new(T, __VA_ARGS__)
#define DELETE_LONG(number) tn_delete(long, number)

static inline void delete_node(Node *node) {
    tn_delete(Node, node);
}
#else
typedef struct Node {
    uint64_t key;
    struct Node *left, *right;
} Node;

#define NEW(T, ...)                                                                                \
    ({                                                                                             \
        T *made = malloc(sizeof(T));                                                               \
        *made = (T){__VA_ARGS__};                                                                  \
        made;                                                                                      \
    })
#define DELETE_LONG(number) free(number)

static void delete_node(Node *node) {
    for (Node *left; node; node = left) {
        left = node->left;
        if (node->right)
            delete_node(node->right);
        free(node);
    }
}
#endif

enum { PAIRS = 40000000 };

static long plain_pair(void) {
    for (long step = 0; step < PAIRS; step++) {
        long *number = use(NEW(long, step));
        DELETE_LONG(number);
    }
    return PAIRS;
}

static long node_pair(void) {
    for (long step = 0; step < PAIRS; step++)
        delete_node(use(NEW(Node, .key = step)));
    return PAIRS;
}

static long search_tree(void) {
    enum { ROUNDS = 3000, NODES = 500 };
    uint64_t random = seed_of(0);
    for (int round = 0; round < ROUNDS; round++) {
        Node *root = NULL;
        for (int node = 0; node < NODES; node++) {
            uint64_t key = random_word(&random);
            Node **link = &root;
            while (*link)
                link = key < (*link)->key ? &(*link)->left : &(*link)->right;
            *link = NEW(Node, .key = key);
        }
        delete_node(use(root));
    }
    return ROUNDS * NODES;
}

static long churn(void) {
    enum { LIVE = 4096, STEPS = 15000000 };
    static Node *nodes[LIVE];
    uint64_t random = seed_of(0);
    for (int step = 0; step < STEPS; step++) {
        size_t index = random_word(&random) % LIVE;
        delete_node(nodes[index]);
        nodes[index] = NEW(Node, .key = step);
    }
    return STEPS;
}

static long list(void) {
    enum { ROUNDS = 8, NODES = 1000000 };
    for (int round = 0; round < ROUNDS; round++) {
        Node *head = NULL;
        for (int node = 0; node < NODES; node++)
            head = NEW(Node, .key = node, .left = head);
        delete_node(use(head));
    }
    return ROUNDS * NODES;
}

int main(int argc, char **argv) {
    static const Workload table[] = {
        {"box-plain-pair", plain_pair},
        {"box-node-pair", node_pair},
        {"box-search-tree", search_tree},
        {"box-churn", churn},
        {"box-list", list},
        {0},
    };
    return run_workload(table, argv[argc > 0]);
}
