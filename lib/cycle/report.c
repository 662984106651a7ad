/* Naming leaked cycles.
 *
 * Each strongly connected component of the garbage that has a cycle is one leak. It is named by the
 * fields along one shortest cycle, and leaks with the same name are printed once, with a count.
 */
#include "report.h"

#include <stdlib.h>
#include <string.h>

#include <tenure/str.h>

#include "links.h"

enum { NONE = UINT32_MAX };

typedef struct {
    uint32_t target;
    const Link *link;
} Edge;

typedef struct {
    size_t first_edge, next_edge;
    uint32_t order, lowest; /* as in Tarjan's algorithm; 0 before the visit */
    uint32_t component;
    uint32_t came_from; /* in the search for a shortest cycle, and by which link */
    const Link *came_by;
} Vertex;

typedef struct {
    char *name;
    size_t values;
} Leak;

typedef LIST(uint32_t) Indices;
typedef LIST(char *) Names;

typedef struct {
    RcHeader *const *headers;
    uint32_t first, count;
    Vertex *vertices; /* with one more, to end the last one's edges */
    LIST(Edge) edges;
    LIST(Leak) leaks;
    Runs waiting;
} Graph;

static void add_edge(void *context, Link *link) {
    Graph *graph = context;
    uint32_t target = link_target(link)->slot - graph->first;
    if (target < graph->count)
        tn_vec_push(&graph->edges, (Edge){target, link});
}

static void build(Graph *graph) {
    graph->vertices = tn_alloc((graph->count + (size_t)1) * sizeof(Vertex), _Alignof(Vertex));
    for (uint32_t i = 0; i <= graph->count; i++) {
        size_t edge = graph->edges.length;
        graph->vertices[i] = (Vertex){edge, edge, .component = NONE, .came_from = NONE};
        if (i < graph->count)
            links_visit(&graph->waiting, rc_plan(graph->headers[i]), graph->headers[i] + 1,
                        add_edge, graph);
    }
}

typedef struct {
    const Link *wanted;
    bool found;
} Search;

static void match_link(void *context, Link *link) {
    Search *search = context;
    search->found |= link == search->wanted;
}

/* Appends the path of fields that leads to the link, as far as they are embedded in each other. */
static void name_fields(Graph *graph, const tn_type *type, char *value, const Link *link,
                        tn_string *name) {
    for (size_t f = 0; f < type->field_count && type->kind != TN_KIND_PARTS; f++) {
        const tn_field *field = &type->fields[f];
        const tn_type *member = field->type();
        size_t count = field->count ? field->count : *(size_t *)(value + field->count_offset);
        for (size_t i = 0; member->traits & TN_DROPS && i < count; i++) {
            char *place = value + field->offset + i * member->size;
            Search search = {link, false};
            links_visit(&graph->waiting, plan_of(member), place, match_link, &search);
            if (!search.found)
                continue;
            if (type->kind != TN_KIND_CELL) {
                tn_string_append(name, tn_str_from("."));
                tn_string_append(name, tn_str_from(field->name));
            }
            name_fields(graph, member, place, link, name);
            return;
        }
    }
}

static char *name_step(Graph *graph, uint32_t from, const Link *link) {
    RcHeader *header = graph->headers[from];
    const tn_type *type = rc_plan(header)->type;
    tn_string name = tn_string_from(tn_str_from(type->name));
    name_fields(graph, type, (char *)(header + 1), link, &name);
    return name.data;
}

/* Breadth first, until `start` is reached again. False when the component has no cycle. */
static bool find_cycle(Graph *graph, uint32_t start) {
    Vertex *vertices = graph->vertices;
    Indices queue = {0};
    tn_vec_push(&queue, start);
    for (size_t next = 0; next < queue.length && vertices[start].came_from == NONE; next++) {
        uint32_t from = queue.data[next];
        for (size_t e = vertices[from].first_edge; e < vertices[from + 1].first_edge; e++) {
            Edge edge = graph->edges.data[e];
            Vertex *to = &vertices[edge.target];
            if (to->component == vertices[start].component && to->came_from == NONE) {
                to->came_from = from;
                to->came_by = edge.link;
                tn_vec_push(&queue, edge.target);
            }
        }
    }
    LIST_FREE(&queue);
    return vertices[start].came_from != NONE;
}

static bool contains(const Names *names, const char *name) {
    tn_each(known, *names) {
        if (strcmp(*known, name) == 0)
            return true;
    }
    return false;
}

/* Each field is named once, however often the cycle passes through it, and the first in the
 * alphabet leads: so rings of any length, entered anywhere, get the same name. */
static char *name_cycle(Graph *graph, uint32_t start) {
    Names steps = {0}; /* last to first */
    size_t least = 0;
    uint32_t at = start;
    do {
        const Vertex *vertex = &graph->vertices[at];
        at = vertex->came_from;
        char *step = name_step(graph, at, vertex->came_by);
        if (contains(&steps, step)) {
            tn_free(step);
            continue;
        }
        tn_vec_push(&steps, step);
        if (strcmp(step, steps.data[least]) < 0)
            least = steps.length - 1;
    } while (at != start);

    tn_string name = {0};
    for (size_t i = steps.length; i > 0; i--) {
        tn_string_append(&name, tn_str_from(steps.data[(least + i) % steps.length]));
        tn_string_append(&name, tn_str_from(" -> "));
    }
    tn_string_append(&name, (tn_str){steps.data[least], strcspn(steps.data[least], ".")});
    tn_each(step, steps)
        tn_free(*step);
    LIST_FREE(&steps);
    return name.data;
}

static void close_component(Graph *graph, Indices *open, uint32_t root) {
    size_t values = 0;
    uint32_t member;
    do {
        member = tn_vec_pop(open);
        graph->vertices[member].component = root;
        values++;
    } while (member != root);
    if (find_cycle(graph, root))
        tn_vec_push(&graph->leaks, (Leak){name_cycle(graph, root), values});
}

/* Tarjan's algorithm, with the path on a list instead of the stack. */
static void find_components(Graph *graph) {
    Vertex *vertices = graph->vertices;
    Indices path = {0}, open = {0};
    uint32_t visited = 0;
    for (uint32_t root = 0; root < graph->count; root++) {
        if (!vertices[root].order)
            tn_vec_push(&path, root);
        while (path.length) {
            uint32_t at = path.data[path.length - 1];
            Vertex *vertex = &vertices[at];
            if (!vertex->order) {
                vertex->order = vertex->lowest = ++visited;
                tn_vec_push(&open, at);
            }
            if (vertex->next_edge == vertex[1].first_edge) {
                path.length--;
                if (vertex->lowest == vertex->order)
                    close_component(graph, &open, at);
                continue;
            }
            /* An edge to a new vertex is looked at again on the way back. */
            uint32_t to = graph->edges.data[vertex->next_edge].target;
            if (!vertices[to].order) {
                tn_vec_push(&path, to);
                continue;
            }
            if (vertices[to].component == NONE && vertices[to].lowest < vertex->lowest)
                vertex->lowest = vertices[to].lowest;
            vertex->next_edge++;
        }
    }
    LIST_FREE(&path);
    LIST_FREE(&open);
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const Leak *)a)->name, ((const Leak *)b)->name);
}

static void print(const Leak *leaks, size_t count, FILE *out) {
    for (size_t first = 0, end; first < count; first = end) {
        size_t values = 0;
        for (end = first; end < count && by_name(&leaks[first], &leaks[end]) == 0; end++)
            values += leaks[end].values;
        fprintf(out, "tenure: %zu leaked cycle%s (%zu value%s): %s\n", end - first,
                end - first == 1 ? "" : "s", values, values == 1 ? "" : "s", leaks[first].name);
    }
}

size_t tn_report_cycles(const Table *table, size_t first, FILE *out) {
    Graph graph = {.headers = table->slots.data + first,
                   .first = (uint32_t)first,
                   .count = (uint32_t)(table->slots.length - first)};
    build(&graph);
    find_components(&graph);
    size_t count = graph.leaks.length;
    if (count)
        qsort(graph.leaks.data, count, sizeof(Leak), by_name);
    print(graph.leaks.data, count, out);
    tn_each(leak, graph.leaks)
        tn_free(leak->name);
    LIST_FREE(&graph.leaks);
    LIST_FREE(&graph.edges);
    LIST_FREE(&graph.waiting);
    tn_free(graph.vertices);
    return count;
}
