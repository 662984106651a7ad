/* Allocation patterns, timed in CPU nanoseconds for one allocation and its free.
 *
 * Built twice: with -DBOX the fixed-size patterns use Box, and otherwise everything uses malloc,
 * which the benchmark preloads.
 */
#include "harness.h"

typedef struct Node {
    struct Node *left, *right;
    long key, value;
} Node;

#ifdef BOX
#include <tenure.h>

TN_TYPE(Node);

static inline Node *new_node(Node *left, Node *right, long key) {
    return tn_new(Node, left, right, key, key);
}

static inline void free_node(Node *node) {
    tn_delete(Node, node);
}
#else
static inline Node *new_node(Node *left, Node *right, long key) {
    Node *node = malloc(sizeof *node);
    if (!node)
        abort();
    *node = (Node){left, right, key, key};
    return node;
}

static inline void free_node(Node *node) {
    free(node);
}
#endif

static uint32_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005 + 1442695040888963407;
    return *state >> 32;
}

static long pair(void) {
    enum { ROUNDS = 20000000 };
    for (long round = 0; round < ROUNDS; round++) {
        Node *node = new_node(NULL, NULL, round);
        use(node);
        free_node(node);
    }
    return ROUNDS;
}

static long batches(long size) {
    enum { TOTAL = 10000000 };
    Node **nodes = calloc(size, sizeof(Node *));
    for (long round = 0; round < TOTAL / size; round++) {
        for (long index = 0; index < size; index++)
            nodes[index] = new_node(NULL, NULL, index);
        use(nodes);
        for (long index = 0; index < size; index++)
            free_node(nodes[index]);
    }
    free(nodes);
    return TOTAL;
}

static long batch(void) {
    return batches(1000);
}

static long long_batch(void) {
    return batches(100000);
}

static Node *grow_tree(int depth) {
    Node *left = depth ? grow_tree(depth - 1) : NULL, *right = depth ? grow_tree(depth - 1) : NULL;
    return new_node(left, right, depth);
}

static long fell_tree(Node *tree) {
    long nodes = 1 + (tree->left ? fell_tree(tree->left) + fell_tree(tree->right) : 0);
    free_node(tree);
    return nodes;
}

/* Many short-lived trees of each depth, beside one that stays. */
static long trees(void) {
    enum { DEEPEST = 18 };
    Node *kept = grow_tree(DEEPEST);
    long nodes = 0;
    for (int depth = 6; depth <= DEEPEST; depth += 4) {
        for (long round = 0; round < 8L << (DEEPEST - depth); round++) {
            Node *tree = grow_tree(depth);
            use(tree);
            nodes += fell_tree(tree);
        }
    }
    return nodes + fell_tree(kept);
}

/* Replaces blocks at random. Sizes are spread evenly over `doublings` powers of two. */
static long churn(long rounds, size_t count, size_t smallest, unsigned doublings) {
    char **blocks = calloc(count, sizeof *blocks);
    uint64_t random = 1;
    for (long round = 0; round < rounds; round++) {
        size_t index = next_random(&random) & (count - 1);
        size_t size = smallest << ((uint64_t)next_random(&random) * doublings >> 32);
        size += next_random(&random) & (size - 1);
        free(blocks[index]);
        blocks[index] = malloc(size);
        for (size_t offset = 0; offset < size; offset += 4096)
            blocks[index][offset] = 1;
        use(blocks[index]);
    }
    for (size_t index = 0; index < count; index++)
        free(blocks[index]);
    free(blocks);
    return rounds;
}

static long random_sizes(void) {
    return churn(5000000, 4096, 8, 7);
}

static long random_in_large_heap(void) {
    return churn(3000000, 1 << 19, 8, 7);
}

static long medium_blocks(void) {
    return churn(1000000, 512, 1024, 7);
}

static long large_blocks(void) {
    return churn(20000, 32, 256 << 10, 4);
}

static long huge_blocks(void) {
    return churn(40, 2, 32 << 20, 1);
}

/* Grows buffers side by side, each by a sixteenth and a few bytes at a time. */
static long grow(long rounds, size_t largest) {
    enum { BUFFERS = 4 };
    long steps = 0;
    for (long round = 0; round < rounds; round++) {
        char *buffers[BUFFERS] = {0};
        for (size_t old = 0, size = 8; size < largest; old = size, size += size / 16 + 8) {
            for (int index = 0; index < BUFFERS; index++, steps++) {
                char *grown = realloc(buffers[index], size);
                use(memset(grown + old, 1, size - old));
                buffers[index] = grown;
            }
        }
        for (int index = 0; index < BUFFERS; index++)
            free(buffers[index]);
    }
    return steps;
}

static long realloc_small(void) {
    return grow(20000, 4096);
}

static long realloc_large(void) {
    return grow(4, 16 << 20);
}

enum { PARCELS = 200, PARCEL_SIZE = 20000 };
static Node *parcels[2][PARCEL_SIZE];
static pthread_barrier_t exchange;

static void *consume(void *unused) {
    for (int round = 0; round < PARCELS; round++) {
        pthread_barrier_wait(&exchange);
        for (int index = 0; index < PARCEL_SIZE; index++)
            free_node(parcels[round % 2][index]);
    }
    return unused;
}

/* One thread fills a parcel while another frees the one before. */
static long remote_frees(void) {
    pthread_t consumer;
    pthread_barrier_init(&exchange, NULL, 2);
    pthread_create(&consumer, NULL, consume, NULL);
    for (int round = 0; round < PARCELS; round++) {
        for (int index = 0; index < PARCEL_SIZE; index++)
            parcels[round % 2][index] = new_node(NULL, NULL, index);
        pthread_barrier_wait(&exchange);
    }
    pthread_join(consumer, NULL);
    return (long)PARCELS * PARCEL_SIZE;
}

static const Workload patterns[] = {
    {"pair", pair},
    {"batch", batch},
    {"long-batch", long_batch},
    {"trees", trees},
    {"random", random_sizes},
    {"random-large-heap", random_in_large_heap},
    {"medium", medium_blocks},
    {"large", large_blocks},
    {"huge", huge_blocks},
    {"realloc", realloc_small},
    {"realloc-large", realloc_large},
    {"remote-free", remote_frees},
    {0},
};

int main(int argc, char **argv) {
    return run_workload(patterns, argv[argc > 0]);
}
