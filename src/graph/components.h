/* The strongly connected components of a directed graph, in linear time and with no recursion. */
#ifndef TENURE_GRAPH_COMPONENTS_H
#define TENURE_GRAPH_COMPONENTS_H

#include <stdint.h>

enum { NO_SUCCESSOR = UINT32_MAX };

typedef struct {
    uint32_t node_count;
    /* NO_SUCCESSOR past a node's last edge. */
    uint32_t (*successor)(void *context, uint32_t node, uint32_t which);
    /* A component comes after all that it leads to. Its nodes are in postorder. */
    void (*take_component)(void *context, const uint32_t *nodes, uint32_t count);
    void *context;
} Digraph;

void components_find(const Digraph *graph);

#endif
