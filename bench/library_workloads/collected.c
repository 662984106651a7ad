/* A collector's work when objects die young, in middle age, at random, or not at all. */
#include "collected.h"

static Node *with_key(Node *tree, long key) {
    if (!tree)
        return NEW(Node, .key = key);
    if (key < tree->key)
        return NEW(Node, tree->key, with_key(tree->left, key), tree->right);
    return key > tree->key ? NEW(Node, tree->key, tree->left, with_key(tree->right, key)) : tree;
}

static long persistent_map(void) {
    enum { KEYS = 200000 };
    uint64_t random = seed_of(0);
    Node *tree = NULL;
    for (int key = 0; key < KEYS; key++)
        tree = with_key(tree, (long)(random_word(&random) >> 40));
    use(tree);
    return KEYS;
}

/* A cache: random old slots get new values. */
static long big_table(void) {
    enum { SLOTS = 1 << 20, STEPS = 4000000 };
    uint64_t random = seed_of(0);
    Table *table = NEW_TAIL(Table, SLOTS);
    for (int step = 0; step < STEPS; step++)
        SET(table->at[random_word(&random) % SLOTS], NEW(Node, .key = step));
    use(table);
    return STEPS;
}

static long queue(void) {
    enum { SLOTS = 300000, STEPS = 8000000 };
    Table *table = NEW_TAIL(Table, SLOTS);
    for (int step = 0; step < STEPS; step++)
        SET(table->at[step % SLOTS], NEW(Node, .key = step));
    use(table);
    return STEPS;
}

/* Mostly pointer stores, as in sorting. */
static long shuffle(void) {
    enum { SLOTS = 1 << 17, SWAPS = 15000000 };
    uint64_t random = seed_of(0);
    Table *table = NEW_TAIL(Table, SLOTS);
    for (int slot = 0; slot < SLOTS; slot++)
        SET(table->at[slot], NEW(Node, .key = slot));
    for (int swap = 0; swap < SWAPS; swap++) {
        size_t one = swap % SLOTS, other = random_word(&random) % SLOTS;
        Node *first = table->at[one], *second = table->at[other];
        SET(table->at[one], second);
        SET(table->at[other], first);
    }
    use(table);
    return SWAPS;
}

static long buffers(void) {
    enum { BUFFERS = 60000 };
    uint64_t random = seed_of(0);
    for (int buffer = 0; buffer < BUFFERS; buffer++) {
        Bytes *bytes = use(NEW_TAIL(Bytes, 1000 + random_word(&random) % 64000));
        bytes->at[7] = 1;
    }
    return BUFFERS;
}

int main(int argc, char **argv) {
    static const Workload table[] = {
        {"gc-persistent-map", persistent_map},
        {"gc-big-table", big_table},
        {"gc-queue", queue},
        {"gc-shuffle", shuffle},
        {"gc-buffers", buffers},
        {0},
    };
    return run_collected(table, argv[argc > 0]);
}
