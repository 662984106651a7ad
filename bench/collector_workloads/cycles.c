/* cycles live|garbage ordered|shuffled COUNT: one full collection of a doubly linked ring, whose
 * order is that of allocation or a random one. Prints CPU milliseconds. cycles.py is its twin. */
#include <stdlib.h>
#include <string.h>

#include "workload.h"

TN_DECLARE(Node);
struct Node {
    tn_rc_t(Node) next, previous;
};
TN_TYPE(Node, NULL, TN_FIELD(tn_rc_t(Node), next), TN_FIELD(tn_rc_t(Node), previous));
TN_VEC(tn_rc_t(Node));

static tn_rc_t(Node) ring_new(size_t count, bool shuffled) {
    tn_vec(tn_rc_t(Node)) nodes = {0};
    for (size_t i = 0; i < count; i++)
        tn_vec_push(&nodes, tn_rc_new(Node));
    for (size_t i = count; shuffled && i > 1; i--)
        tn_swap(&tn_at(nodes, i - 1), &tn_at(nodes, next_random() % i));
    for (size_t i = 0; i < count; i++) {
        Node *node = (Node *)&tn_at(nodes, i)->value;
        node->next = tn_clone(tn_at(nodes, (i + 1) % count));
        node->previous = tn_clone(tn_at(nodes, (i + count - 1) % count));
    }
    return tn_clone(tn_at(nodes, 0));
}

int main(int count, char **arguments) {
    if (count != 4)
        return 2;
    size_t size = strtoul(arguments[3], NULL, 10);
    tn_cycles_set_threshold(0);
    tn_rc_t(Node) ring = ring_new(size, strcmp(arguments[2], "shuffled") == 0);
    if (strcmp(arguments[1], "garbage") == 0)
        tn_drop(tn_rc_t(Node), &ring);
    double start = cpu_milliseconds();
    size_t freed = tn_cycles_collect();
    printf("%f %zu\n", cpu_milliseconds() - start, freed);
    return 0;
}
