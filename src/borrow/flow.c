/* The containers of a flow, and searches through its graph. */
#include "borrow/flow.h"

#include <string.h>

Groups group_by_key(Pool *pool, const void *keys, size_t stride, uint32_t count,
                    uint32_t key_count) {
    uint32_t *starts = POOL_NEW(pool, uint32_t, key_count + 2);
    uint32_t *order = POOL_NEW(pool, uint32_t, count);
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < count; i++) {
            uint32_t key = *(const uint32_t *)((const char *)keys + i * stride);
            if (pass == 0)
                starts[key + 2]++;
            else
                order[starts[key + 1]++] = i;
        }
        for (uint32_t key = 0; pass == 0 && key < key_count; key++)
            starts[key + 2] += starts[key + 1];
    }
    return (Groups){starts, order};
}

void flow_open(Flow *flow) {
    flow->said = g_hash_table_new(g_str_hash, g_str_equal);
    flow->variables = g_ptr_array_new();
    flow->events = g_array_sized_new(false, false, sizeof(Event), 256);
    flow->nodes = g_array_sized_new(false, false, sizeof(Node), 64);
    flow->edges = g_array_sized_new(false, false, sizeof(Edge), 64);
    flow->outlives = g_array_sized_new(false, false, sizeof(Outlives), 64);
    flow->stretches = g_array_sized_new(false, false, sizeof(Stretch), 64);
}

void flow_close(Flow *flow) {
    g_hash_table_unref(flow->said);
    g_ptr_array_unref(flow->variables);
    g_array_unref(flow->events);
    g_array_unref(flow->nodes);
    g_array_unref(flow->edges);
    g_array_unref(flow->outlives);
    g_array_unref(flow->stretches);
}

void flow_clear(Flow *flow) {
    g_hash_table_remove_all(flow->said);
    g_ptr_array_set_size(flow->variables, 0);
    g_array_set_size(flow->events, 0);
    g_array_set_size(flow->nodes, 0);
    g_array_set_size(flow->edges, 0);
    g_array_set_size(flow->outlives, 0);
    g_array_set_size(flow->stretches, 0);
    flow->region_count = flow->error_count = 0;
}

uint32_t flow_new_regions(Flow *flow, uint32_t count) {
    flow->region_count += count;
    return flow->region_count - count;
}

static void link_nodes(Flow *flow) {
    const Edge *edges = (const Edge *)flow->edges->data;
    uint32_t count = flow->edges->len, nodes = flow->nodes->len;
    Groups out = group_by_key(flow->pool, &edges->from, sizeof *edges, count, nodes);
    Groups in = group_by_key(flow->pool, &edges->to, sizeof *edges, count, nodes);
    flow->neighbours = POOL_NEW(flow->pool, uint32_t, 2 * (size_t)count);
    for (uint32_t i = 0; i < count; i++) {
        flow->neighbours[i] = edges[out.order[i]].to;
        flow->neighbours[count + i] = edges[in.order[i]].from;
    }
    for (uint32_t n = 0; n < nodes; n++) {
        Node *node = flow_node(flow, n);
        node->successors = (Rows){out.starts[n], out.starts[n + 1] - out.starts[n]};
        node->predecessors = (Rows){count + in.starts[n], in.starts[n + 1] - in.starts[n]};
    }
}

void flow_finish(Flow *flow) {
    link_nodes(flow);
    uint32_t count = flow->events->len, none = flow->variables->len;
    uint32_t *owners = POOL_NEW(flow->pool, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        const Path *path = flow_event(flow, i)->path;
        owners[i] = path ? path->variable->number : none;
    }
    Groups groups = group_by_key(flow->pool, owners, sizeof *owners, count, none + 1);
    for (uint32_t v = 0; v < none; v++) {
        flow_variable(flow, v)->events = groups.order + groups.starts[v];
        flow_variable(flow, v)->event_count = groups.starts[v + 1] - groups.starts[v];
    }
}

uint32_t variable_seek(const Variable *variable, uint32_t point) {
    uint32_t low = 0, high = variable->event_count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (variable->events[middle] < point)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const Event *flow_search(const Flow *flow, uint32_t point, bool is_forward, EventTest matches,
                         const void *context) {
    return flow_search_until(flow, point, is_forward, matches, NULL, context);
}

const Event *flow_search_until(const Flow *flow, uint32_t point, bool is_forward, EventTest matches,
                               EventTest stops, const void *context) {
    g_autofree bool *is_queued = g_new0(bool, flow->nodes->len);
    g_autofree uint32_t *queue = g_new(uint32_t, flow->nodes->len + 1);
    int step = is_forward ? 1 : -1;
    uint32_t count = 0;
    queue[count++] = flow_event(flow, point)->node;
    for (uint32_t next = 0; next < count; next++) {
        const Node *node = flow_node(flow, queue[next]);
        int64_t at = next == 0 ? (int64_t)point + step : is_forward ? node->first : node->last;
        bool is_stopped = false;
        for (; !is_stopped && at >= node->first && at <= node->last; at += step) {
            if (matches(flow_event(flow, at), context))
                return flow_event(flow, at);
            is_stopped = stops && stops(flow_event(flow, at), context);
        }
        Rows around = is_forward ? node->successors : node->predecessors;
        for (uint32_t i = 0; i < around.count && !is_stopped; i++) {
            uint32_t neighbour = flow->neighbours[around.first + i];
            if (!is_queued[neighbour])
                queue[count++] = neighbour;
            is_queued[neighbour] = true;
        }
    }
    return NULL;
}
