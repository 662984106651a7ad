/* trees DEPTH: many short-lived binary trees of each depth, beside one that lives throughout.
 * Prints CPU milliseconds and the number of nodes counted. */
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

int main(int count, char **arguments) {
    if (count != 2)
        return 2;
    int deepest = atoi(arguments[1]);
    double start = cpu_milliseconds();
    OPEN_HEAP();
    long nodes = count_nodes(build(deepest + 1));
    Tree *kept = build(deepest);
    for (int depth = 4; depth <= deepest; depth += 2)
        for (long left = 1L << (deepest - depth + 4); left; left--)
            nodes += count_nodes(build(depth));
    nodes += count_nodes(kept);
    printf("%f %ld\n", cpu_milliseconds() - start, nodes);
    return 0;
}
