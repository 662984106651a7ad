/* Tarjan's search, with its own stack, since a chain can be as long as the program. */
#include "graph/components.h"

#include <glib.h>
#include <stdbool.h>

typedef struct {
    uint32_t entered, lowest, next_edge;
    bool is_placed;
} Visit;

void components_find(const Digraph *graph) {
    g_autofree Visit *visits = g_new0(Visit, graph->node_count);
    g_autofree uint32_t *path = g_new(uint32_t, graph->node_count);
    g_autofree uint32_t *finished = g_new(uint32_t, graph->node_count);
    uint32_t clock = 0, finished_count = 0;
    for (uint32_t start = 0; start < graph->node_count; start++) {
        path[0] = start;
        for (uint32_t depth = !visits[start].entered; depth;) {
            uint32_t node = path[depth - 1];
            Visit *visit = &visits[node];
            if (!visit->entered)
                visit->entered = visit->lowest = ++clock;
            uint32_t next = graph->successor(graph->context, node, visit->next_edge);
            if (next != NO_SUCCESSOR && !visits[next].entered) {
                path[depth++] = next;
            } else if (next != NO_SUCCESSOR) {
                if (!visits[next].is_placed)
                    visit->lowest = MIN(visit->lowest, visits[next].lowest);
                visit->next_edge++;
            } else {
                depth--;
                finished[finished_count++] = node;
                if (visit->lowest != visit->entered)
                    continue;
                uint32_t end = finished_count;
                while (finished_count &&
                       visits[finished[finished_count - 1]].entered >= visit->entered)
                    visits[finished[--finished_count]].is_placed = true;
                graph->take_component(graph->context, finished + finished_count,
                                      end - finished_count);
            }
        }
    }
}
