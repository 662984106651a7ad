/* Liveness, and the value of each region. */
#include "borrow/regions.h"

#include "borrow/complain.h"
#include "borrow/path.h"
#include "graph/components.h"

static bool is_universal(const Flow *flow, uint32_t region) {
    return region < flow->signature->region_count;
}

static const Outlives *outlives_row(const Solver *solver, uint32_t row) {
    return &g_array_index(solver->flow->outlives, Outlives, row);
}

static bool ends_value(const Event *event) {
    return event->kind == EVENT_DEAD ||
           ((event->kind == EVENT_WRITE || event->overwrites) && !event->path->parent);
}

static bool uses_value(const Event *event) {
    return !ends_value(event) && event->kind != EVENT_SET && event->kind != EVENT_ASSUME;
}

/* Marks the variable live from point `last` back to its previous definition or use, which is looked
 * for before position `end` of its list. True when there is none in the node. */
static bool mark_back(Flow *flow, const Variable *variable, const Node *node, uint32_t last,
                      uint32_t end) {
    uint32_t first = node->first;
    bool is_open = true;
    for (; is_open && end > 0 && variable->events[end - 1] >= node->first; end--) {
        const Event *event = flow_event(flow, variable->events[end - 1]);
        if (ends_value(event) || uses_value(event)) {
            first = variable->events[end - 1] + 1;
            is_open = false;
        }
    }
    const Path *root = variable->root;
    for (uint32_t r = 0; r < root->shape->regions && first <= last; r++)
        g_array_append_vals(flow->stretches, &(Stretch){region_at(root->regions, r), first, last},
                            1);
    return is_open;
}

/* `live_out` holds the number, plus one, of the last variable found live at each node's end. */
static void find_liveness(Flow *flow, const Variable *variable, uint32_t *live_out,
                          uint32_t *work) {
    for (uint32_t i = 0; i < variable->event_count; i++) {
        const Event *use = flow_event(flow, variable->events[i]);
        uint32_t count = 0;
        if (uses_value(use) &&
            mark_back(flow, variable, flow_node(flow, use->node), variable->events[i], i))
            work[count++] = use->node;
        while (count) {
            Rows before = flow_node(flow, work[--count])->predecessors;
            for (uint32_t p = 0; p < before.count; p++) {
                uint32_t number = flow->neighbours[before.first + p];
                if (live_out[number] == variable->number + 1)
                    continue;
                live_out[number] = variable->number + 1;
                const Node *node = flow_node(flow, number);
                if (mark_back(flow, variable, node, node->last,
                              variable_seek(variable, node->last + 1)))
                    work[count++] = number;
            }
        }
    }
}

static uint32_t shorter_region(void *context, uint32_t region, uint32_t which) {
    const Solver *solver = context;
    const Groups *edges = &solver->by_longer;
    uint32_t edge = edges->starts[region] + which;
    return is_universal(solver->flow, region) || edge >= edges->starts[region + 1]
               ? NO_SUCCESSOR
               : outlives_row(solver, edges->order[edge])->shorter;
}

/* The regions of the cycle itself have no points yet, and so add none. */
static void gather(Solver *solver, uint32_t region) {
    const Groups *own = &solver->stretches;
    for (uint32_t i = own->starts[region]; i < own->starts[region + 1]; i++) {
        const Stretch *stretch = &g_array_index(solver->flow->stretches, Stretch, own->order[i]);
        g_array_append_vals(solver->scratch, &(Run){stretch->first, stretch->last}, 1);
    }
    for (uint32_t i = 0, shorter; (shorter = shorter_region(solver, region, i)) != NO_SUCCESSOR;
         i++)
        g_array_append_val(solver->parts, solver->values[shorter]);
}

/* Regions that outlive each other in a cycle are equal. */
static void solve_cycle(void *context, const uint32_t *regions, uint32_t count) {
    Solver *solver = context;
    if (is_universal(solver->flow, regions[0]))
        return;
    for (uint32_t i = 0; i < count; i++)
        gather(solver, regions[i]);
    const Points *parts = (const Points *)solver->parts->data;
    const Points *everywhere = &solver->values[STATIC_REGION];
    uint32_t part = 0;
    while (part < solver->parts->len && parts[part].shared.runs != everywhere->shared.runs)
        part++;
    Points value = part < solver->parts->len ? *everywhere
                                             : points_unite(solver->flow->pool, parts,
                                                            solver->parts->len, solver->scratch);
    for (uint32_t i = 0; i < count; i++)
        solver->values[regions[i]] = value;
    g_array_set_size(solver->parts, 0);
    g_array_set_size(solver->scratch, 0);
}

void solver_run(Solver *solver, Flow *flow, bool for_aliases) {
    Pool *pool = flow->pool;
    uint32_t *live_out = POOL_NEW(pool, uint32_t, flow->nodes->len);
    uint32_t *work = POOL_NEW(pool, uint32_t, flow->nodes->len + 1);
    for (uint32_t v = 0; v < flow->variables->len; v++) {
        const Path *root = flow_variable(flow, v)->root;
        if (root->shape->regions && root->variable->is_alias == for_aliases &&
            !is_universal(flow, root->regions.first))
            find_liveness(flow, root->variable, live_out, work);
    }
    *solver = (Solver){
        .flow = flow,
        .by_longer = group_by_key(pool, flow->outlives->data, sizeof(Outlives), flow->outlives->len,
                                  flow->region_count),
        .stretches = group_by_key(pool, flow->stretches->data, sizeof(Stretch),
                                  flow->stretches->len, flow->region_count),
        .values = POOL_NEW(pool, Points, flow->region_count),
        .parts = g_array_new(false, false, sizeof(Points)),
        .scratch = g_array_new(false, false, sizeof(Run)),
    };
    const Run *everywhere = pool_copy(pool, &(Run){0, UINT32_MAX - 1}, sizeof(Run));
    for (uint32_t r = 0; is_universal(flow, r); r++)
        solver->values[r].shared = (Runs){everywhere, 1};
    components_find(&(Digraph){flow->region_count, shorter_region, solve_cycle, solver});
    g_array_unref(solver->parts);
    g_array_unref(solver->scratch);
}

uint32_t *solver_trace(const Solver *solver, uint32_t from) {
    const Flow *flow = solver->flow;
    uint32_t *trace = g_new0(uint32_t, flow->region_count);
    g_autofree uint32_t *queue = g_new(uint32_t, flow->region_count);
    uint32_t count = 0;
    queue[count++] = from;
    for (uint32_t next = 0; next < count; next++) {
        const uint32_t *starts = &solver->by_longer.starts[queue[next]];
        for (uint32_t i = starts[0]; i < starts[1]; i++) {
            uint32_t row = solver->by_longer.order[i], shorter = outlives_row(solver, row)->shorter;
            if (trace[shorter] || shorter == from)
                continue;
            trace[shorter] = row + 1;
            if (!is_universal(flow, shorter))
                queue[count++] = shorter;
        }
    }
    return trace;
}

const Event *solver_blame(const Solver *solver, const uint32_t *trace, uint32_t from,
                          uint32_t region) {
    /* The last step may only tie a local to the caller's type; prefer a store or a call. */
    const Event *last = NULL;
    while (region != from) {
        const Outlives *step = outlives_row(solver, trace[region] - 1);
        const Event *event = flow_event(solver->flow, step->event);
        if (!last)
            last = event;
        if (event->kind != EVENT_SHARE && event->kind != EVENT_LEND)
            return event;
        region = step->longer;
    }
    return last;
}

static const Variable *holder_of(const Flow *flow, uint32_t region) {
    for (uint32_t i = 0; i < flow->signature->slot_count; i++) {
        const Slot *slot = &flow->signature->slots[i];
        if (region >= slot->first_region && region < slot->first_region + slot->shape->regions)
            return flow_variable(flow, i);
    }
    return NULL;
}

static void complain_of_escape(Flow *flow, const Event *event, uint32_t longer, uint32_t shorter) {
    const Variable *lender = holder_of(flow, longer), *keeper = holder_of(flow, shorter);
    const char *name = path_name(flow, lender->root);
    Complaint complaint = {
        .kind = "borrow-escapes",
        .span = event->span,
        .notes = {{lender->span, SAY(flow, "%s is lent only for the call", name)}}};
    if (!keeper) {
        complaint.message = SAY(flow, "a borrow from %s is kept for the rest of the program", name);
        complaint.label = "this needs a borrow that never ends";
        complaint.help = "keep a copy, or mark the parameter `tn_from(static)`";
    } else if (keeper->kind == VARIABLE_RESULT) {
        complaint.message =
            SAY(flow, "the result borrows from %s, which the prototype rules out", name);
        complaint.label = "returned here";
        complaint.help = SAY(flow, "add %s to the result's `tn_from`", name);
    } else {
        const char *kept_in = path_name(flow, keeper->root);
        complaint.message =
            SAY(flow, "a borrow from %s is stored in %s, which may live longer", name, kept_in);
        complaint.label = "stored here";
        complaint.help = SAY(flow, "mark %s with `tn_from(%s)`, so that callers are held to it",
                             kept_in, lender->name ? lender->name : "...");
    }
    complain(flow, NULL, &complaint);
}

void check_escapes(const Solver *solver) {
    Flow *flow = solver->flow;
    size_t count = flow->signature->region_count;
    const bool *allowed = signature_closure(flow->pool, flow->signature);
    for (uint32_t longer = 1; longer < count; longer++) {
        g_autofree uint32_t *trace = solver_trace(solver, longer);
        for (uint32_t shorter = 0; shorter < count; shorter++)
            if (trace[shorter] && !allowed[longer * count + shorter])
                complain_of_escape(flow, solver_blame(solver, trace, longer, shorter), longer,
                                   shorter);
    }
}
