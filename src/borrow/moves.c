/* Which paths may be moved, unset or owning at each point: a forward analysis that joins.
 *
 * States are found first, in silence. Then each node is run once more, to be judged.
 */
#include "borrow/moves.h"

#include "borrow/path.h"

enum { MAX_OUTCOMES = 12 }; /* kept apart at one node; the rest are joined */

typedef struct Entry {
    struct Entry *next;
    Outcome outcome;
    Chunk **saved;
    bool is_dirty;
} Entry;

static void add_fields(Flow *flow, Path *path) {
    const Shape *shape = path->shape;
    if (shape->type->kind != TYPE_STRUCT)
        return;
    const Module *module = shape->module;
    Rows fields = shape->type->members;
    for (uint32_t i = 0; i < fields.count; i++) {
        const Field *field = &module->unit->fields[fields.first + i];
        if (shape_of(flow->shapes, module, field->type)->is_tracked)
            path_field(flow, path, module, field);
    }
}

static void number_paths(Flow *flow, Path *path, GPtrArray *paths) {
    add_fields(flow, path);
    path->slot = paths->len;
    g_ptr_array_add(paths, path);
    for (Path *child = path->first_child; child; child = child->sibling)
        if (child->has_state)
            number_paths(flow, child, paths);
    path->slot_end = paths->len;
}

static bool may_run_into_debt(const Flow *flow, const Variable *variable) {
    if (variable->slot && (variable->slot->shape->role > ROLE_MUT))
        return true;
    for (uint32_t i = 0; i < variable->event_count; i++) {
        const Event *event = flow_event(flow, variable->events[i]);
        if (event->path->reach == REACH_EXCLUSIVE && event->path->has_state &&
            (event->kind == EVENT_MOVE || event->content == CONTENT_FRESH))
            return true;
    }
    return false;
}

static void prepare(Moves *moves) {
    Flow *flow = moves->flow;
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    moves->debtors = POOL_NEW(flow->pool, Variable *, flow->variables->len);
    for (uint32_t v = 0; v < flow->variables->len; v++) {
        Variable *variable = flow_variable(flow, v);
        if (!variable->root->has_state)
            continue;
        number_paths(flow, variable->root, paths);
        if (may_run_into_debt(flow, variable))
            moves->debtors[moves->debtor_count++] = variable;
    }
    moves->slot_count = paths->len;
    if (paths->len)
        moves->paths = pool_copy(flow->pool, paths->pdata, paths->len * sizeof(Path *));
    uint32_t count = paths->len / CHUNK_SLOTS + 1;
    moves->state = (State){flow->pool, POOL_NEW(flow->pool, Chunk *, count), count, 1};
    Chunk *blank = POOL_NEW(flow->pool, Chunk, 1);
    for (uint32_t i = 0; i < count; i++)
        moves->state.chunks[i] = blank;
}

static void clear(Moves *moves, const Path *path) {
    for (uint32_t slot = path->slot; slot < path->slot_end; slot++)
        state_set(&moves->state, slot, 0);
}

/* Gives flags to what the path holds by value; what lies behind its pointers is then gone. */
static void mark(Moves *moves, const Path *path, uint8_t for_structs, uint8_t for_the_rest) {
    bool is_struct = path->shape->type->kind == TYPE_STRUCT;
    /* An array that is filled one element at a time would never count as set. */
    bool is_lenient = path->shape->type->kind == TYPE_ARRAY && !moves->flow->is_strict;
    state_set(&moves->state, path->slot, is_struct || is_lenient ? for_structs : for_the_rest);
    FOR_EACH_STATEFUL_CHILD(child, path) {
        if (is_struct)
            mark(moves, child, for_structs, for_the_rest);
        else
            clear(moves, child);
    }
}

static void carry_part(Moves *moves, const Path *part, size_t position, bool is_restoring) {
    if (position >= 64)
        return;
    if (!is_restoring)
        moves->carried |= (uint64_t)!find_flagged(moves, part, MAY_OWN) << position;
    else if (moves->carried >> position & 1)
        clear(moves, part);
}

static bool is_one_struct(const Path *path) {
    return path->shape->type->kind == TYPE_STRUCT && !path_has_neighbours(path);
}

static void carry_fields(Moves *moves, const Path *record, size_t position, bool is_restoring) {
    const Field *first = shape_fields(record->shape);
    FOR_EACH_STATEFUL_CHILD(child, record)
    carry_part(moves, child, position + (child->field - first), is_restoring);
}

/* Notes, or restores, whether an owner is empty, and each field of a struct that it is or owns. */
static void carry(Moves *moves, const Path *path, bool is_restoring) {
    if (path->shape->type->kind == TYPE_STRUCT) {
        carry_fields(moves, path, 0, is_restoring);
        return;
    }
    carry_part(moves, path, 0, is_restoring);
    FOR_EACH_STATEFUL_CHILD(target, path)
    if (is_one_struct(target))
        carry_fields(moves, target, 1, is_restoring);
}

static void fill(Moves *moves, const Path *path, Content content) {
    if (content == CONTENT_NONE) {
        mark(moves, path, 0, MAY_BE_UNSET);
    } else if (content == CONTENT_FULL || content == CONTENT_CARRIED || content == CONTENT_LENT) {
        for (uint32_t slot = path->slot; slot < path->slot_end; slot++)
            state_set(&moves->state, slot, path_is_owner(moves->paths[slot]) ? MAY_OWN : 0);
        if (content == CONTENT_CARRIED)
            carry(moves, path, true);
        FOR_EACH_STATEFUL_CHILD(target, path)
        if (content == CONTENT_LENT && moves->lent_is_empty && !path_has_neighbours(target))
            clear(moves, target);
    } else {
        clear(moves, path);
        if (content != CONTENT_EMPTY && content != CONTENT_UNKNOWN)
            state_set(&moves->state, path->slot, MAY_OWN);
        FOR_EACH_STATEFUL_CHILD(target, path)
        if (content == CONTENT_FRESH && (moves->flow->is_strict || is_one_struct(target)))
            fill(moves, target, CONTENT_NONE);
    }
}

static bool assumes_empty(const Event *event) {
    if (shape_is_pointer(event->path->shape))
        return event->operation == OPERATOR_EQUAL && event->constant == 0;
    Outcome valid = {.holder = event->path, .low = 0, .high = INT64_MAX};
    return !outcome_allows(valid, event->operation, event->constant);
}

static void apply(Moves *moves, const Event *event) {
    const Path *path = event->path;
    if (event->kind == EVENT_MOVE)
        moves->carried = 0;
    if (!path || !path->has_state)
        return;
    switch (event->kind) {
    case EVENT_MOVE: {
        carry(moves, path, false);
        uint8_t flags = event->empties ? MAY_BE_MOVED : MAY_BE_MOVED | MAY_BE_STALE;
        if (event->empties && path->reach != REACH_OWNED)
            flags = 0;
        mark(moves, path, flags, flags);
        break;
    }
    case EVENT_LEND: /* the borrower may fill what was empty */
        moves->lent_is_empty = !find_flagged(moves, path, MAY_OWN);
        for (uint32_t slot = path->slot; slot < path->slot_end && !event->ignores_content; slot++)
            if (path_is_owner(moves->paths[slot]) && !state_get(&moves->state, slot))
                state_set(&moves->state, slot, event->content == CONTENT_FULL ? MAY_OWN : 0);
        break;
    case EVENT_WRITE:
    case EVENT_SET:
        fill(moves, path, event->content);
        break;
    case EVENT_DROP:
    case EVENT_DEAD:
        fill(moves, path, CONTENT_NONE);
        break;
    case EVENT_ASSUME:
        if (assumes_empty(event))
            clear(moves, path);
        break;
    default:
        break;
    }
}

/* A borrow with a hole behind it stays live, even on a way that never fills it or returns. */
static void keep_debtors_live(Moves *moves, const Node *node) {
    Flow *flow = moves->flow;
    for (uint32_t i = 0; i < moves->debtor_count; i++) {
        const Variable *variable = moves->debtors[i];
        if (variable->kind != VARIABLE_LOCAL || !find_debt(moves, variable))
            continue;
        uint32_t end = variable_seek(variable, node->last + 1);
        uint32_t first = MAX(node->first, end ? variable->events[end - 1] : 0);
        for (uint32_t r = 0; r < variable->root->shape->regions; r++)
            g_array_append_vals(
                flow->stretches,
                &(Stretch){region_at(variable->root->regions, r), first, node->last}, 1);
    }
}

/* False when the node's end cannot be reached with this outcome. */
static bool run_node(Moves *moves, const Node *node, const Entry *entry, bool is_judged) {
    state_load(&moves->state, entry->saved);
    moves->outcome = entry->outcome;
    for (uint32_t point = node->first; point <= node->last; point++) {
        const Event *event = flow_event(moves->flow, point);
        if (!outcome_advance(&moves->outcome, event))
            return false;
        if (is_judged)
            judge_event(moves, event);
        apply(moves, event);
    }
    return true;
}

/* True when the node must be run again. */
static bool flow_into(Moves *moves, Entry **entries) {
    Outcome outcome = moves->outcome;
    Entry **link = entries;
    for (int count = 0; *link && !outcomes_equal(&(*link)->outcome, &outcome);) {
        link = &(*link)->next;
        if (++count == MAX_OUTCOMES && outcome.holder) {
            outcome = (Outcome){0};
            link = entries;
        }
    }
    if (*link) {
        bool grew = state_join_into(&moves->state, (*link)->saved);
        (*link)->is_dirty |= grew;
        return grew;
    }
    Pool *pool = moves->flow->pool;
    *link = POOL_NEW(pool, Entry, 1);
    **link =
        (Entry){NULL, outcome,
                pool_copy(pool, moves->state.chunks, moves->state.count * sizeof(Chunk *)), true};
    return true;
}

static void set_entry_state(Moves *moves) {
    for (uint32_t v = 0; v < moves->flow->variables->len; v++) {
        const Variable *variable = flow_variable(moves->flow, v);
        const Path *root = variable->root;
        if (!root->has_state)
            continue;
        bool is_given = variable->kind == VARIABLE_PARAMETER || variable->kind == VARIABLE_GLOBAL;
        fill(moves, root, is_given ? CONTENT_FULL : CONTENT_NONE);
        FOR_EACH_STATEFUL_CHILD(target, root)
        if (is_given && root->shape->role == ROLE_OUT)
            fill(moves, target, CONTENT_NONE);
    }
}

void check_moves(Flow *flow) {
    Moves moves = {.flow = flow};
    prepare(&moves);
    if (!moves.slot_count)
        return;
    uint32_t count = flow->nodes->len;
    Entry **entries = POOL_NEW(flow->pool, Entry *, count);
    set_entry_state(&moves);
    flow_into(&moves, &entries[0]);
    /* Nodes are in reverse postorder, so only a loop calls for another sweep. */
    for (uint32_t start = 0, again; start < count; start = again) {
        again = count;
        for (uint32_t n = start; n < count; n++) {
            const Node *node = flow_node(flow, n);
            for (Entry *entry = entries[n]; entry; entry = entry->next) {
                if (!entry->is_dirty)
                    continue;
                entry->is_dirty = false;
                bool goes_on = run_node(&moves, node, entry, false);
                for (uint32_t i = 0; goes_on && i < node->successors.count; i++) {
                    uint32_t next = flow->neighbours[node->successors.first + i];
                    if (flow_into(&moves, &entries[next]) && next <= n)
                        again = MIN(again, next);
                }
            }
        }
    }
    for (uint32_t n = 0; n < count; n++)
        for (const Entry *entry = entries[n]; entry; entry = entry->next)
            if (run_node(&moves, flow_node(flow, n), entry, true))
                keep_debtors_live(&moves, flow_node(flow, n));
}
