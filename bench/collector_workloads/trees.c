/* trees DEPTH [warm]: many short-lived binary trees of each depth, beside one that lives
 * throughout. Prints CPU milliseconds and the number of nodes counted; if warm, for the best of
 * three runs that follow two others, as Trees.java does. */
#include <stdlib.h>

#include "workload.h"

TN_DECLARE(Tree);
struct Tree {
    tn_gc_t(Tree) const left, right;
};
TN_TYPE(Tree, NULL, TN_FIELD(tn_gc_t(Tree), left), TN_FIELD(tn_gc_t(Tree), right));

static Tree *build(int depth) {
    if (depth == 0)
        return NEW(Tree, NULL, NULL);
    return NEW(Tree, build(depth - 1), build(depth - 1));
}

static long count_nodes(const Tree *tree) {
    return tree->left ? 1 + count_nodes(tree->left) + count_nodes(tree->right) : 1;
}

__attribute__((noinline)) static long run(int deepest) {
    long nodes = count_nodes(build(deepest + 1));
    Tree *kept = build(deepest);
    for (int depth = 4; depth <= deepest; depth += 2)
        for (long left = 1L << (deepest - depth + 4); left; left--)
            nodes += count_nodes(build(depth));
    return nodes + count_nodes(kept);
}

int main(int count, char **arguments) {
    if (count < 2)
        return 2;
    int first_timed = count > 2 ? 2 : 0, rounds = count > 2 ? 5 : 1;
    long nodes = 0;
    double start = cpu_milliseconds(), best = 0;
    OPEN_HEAP();
    for (int round = 0; round < rounds; round++) {
        nodes = run(atoi(arguments[1]));
        double end = cpu_milliseconds();
        if (round == first_timed || end - start < best)
            best = end - start;
        start = end;
    }
    printf("%f %ld\n", best, nodes);
    return 0;
}
