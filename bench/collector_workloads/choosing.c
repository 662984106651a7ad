/* One workload under each way of owning memory: 20,000 times, build a tree of 1,023 nodes, count
 * them and let it go. Prints CPU milliseconds and the count. */
#include <stdlib.h>
#include <string.h>

#include "workload.h"

enum { TREES = 20000, DEPTH = 9, NODES = (2 << DEPTH) - 1 };

TN_DECLARE(Plain);
struct Plain {
    Plain *left, *right;
};
TN_TYPE(Plain);

#define DESCRIBE_TREE(T, link, qualifier)                                                          \
    TN_DECLARE(T);                                                                                 \
    struct T {                                                                                     \
        link(T) qualifier left, right;                                                             \
    };                                                                                             \
    TN_TYPE(T, NULL, TN_FIELD(link(T), left), TN_FIELD(link(T), right))

DESCRIBE_TREE(Boxed, tn_box_t, );
DESCRIBE_TREE(Counted, tn_rc_t, );
DESCRIBE_TREE(Shared, tn_arc_t, );
DESCRIBE_TREE(Collected, tn_gc_t, const);

static Plain *next_on_stack;
static tn_arena arena;

static Plain *place(Plain *node, Plain value) {
    *node = value;
    return node;
}

static void free_tree(Plain *tree) {
    if (tree) {
        free_tree(tree->left);
        free_tree(tree->right);
        free(tree);
    }
}

/* `make` is a node from `left` and `right`, `inside` is the node that `tree` points to. */
#define STRATEGY(name, Pointer, make, inside, let_go)                                              \
    static Pointer name##_build(int depth) {                                                       \
        Pointer left = depth ? name##_build(depth - 1) : NULL;                                     \
        Pointer right = depth ? name##_build(depth - 1) : NULL;                                    \
        return make;                                                                               \
    }                                                                                              \
    static long name##_count(Pointer tree) {                                                       \
        return (inside).left ? 1 + name##_count((inside).left) + name##_count((inside).right) : 1; \
    }                                                                                              \
    static long name##_once(void) {                                                                \
        Pointer tree = name##_build(DEPTH);                                                        \
        long nodes = name##_count(tree);                                                           \
        let_go;                                                                                    \
        return nodes;                                                                              \
    }

STRATEGY(stack, Plain *, place(next_on_stack++, (Plain){left, right}), *tree,
         next_on_stack -= NODES)
STRATEGY(arena, Plain *, tn_arena_new(&arena, Plain, left, right), *tree, tn_arena_reset(&arena))
STRATEGY(gc, Collected *, tn_gc_new(heap, Collected, left, right), *tree, )
STRATEGY(box, Boxed *, tn_new(Boxed, left, right), *tree, tn_delete(Boxed, tree))
STRATEGY(rc, tn_rc_t(Counted), tn_rc_new(Counted, left, right), tree->value, tn_release(tree))
STRATEGY(arc, tn_arc_t(Shared), tn_arc_new(Shared, left, right), tree->value, tn_release(tree))
STRATEGY(malloc, Plain *, place(malloc(sizeof(Plain)), (Plain){left, right}), *tree,
         free_tree(tree))

static const struct {
    const char *name;
    long (*once)(void);
} strategies[] = {{"stack", stack_once},  {"arena", arena_once}, {"gc", gc_once},
                  {"box", box_once},      {"rc", rc_once},       {"arc", arc_once},
                  {"malloc", malloc_once}};

int main(int count, char **arguments) {
    Plain on_stack[NODES];
    next_on_stack = on_stack;
    OPEN_HEAP();
    for (size_t i = 0; count == 2 && i < sizeof strategies / sizeof *strategies; i++) {
        if (strcmp(arguments[1], strategies[i].name) != 0)
            continue;
        double start = cpu_milliseconds();
        long nodes = 0;
        for (int tree = 0; tree < TREES; tree++)
            nodes += strategies[i].once();
        printf("%f %ld\n", cpu_milliseconds() - start, nodes);
    }
    next_on_stack = NULL;
    return count == 2 ? 0 : 2;
}
