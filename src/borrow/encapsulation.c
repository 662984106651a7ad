/* What strict code may not do to the inside of libtenure's types. C has no private members, so the
 * headers mark the fields, and a guard is known by its cleanup function.
 *
 *     tn_sealed     may be read: a vector's `length` and `data`
 *     tn_guarded    may be used only while nothing shares it: the value in a cell or mutex
 *     tn_hidden     may not be used
 */
#include "borrow/lower.h"

static const struct Guard {
    const char *cleanup, *maker, *written;
} GUARDS[] = {
    {"tn_cell_end_read_", "tn_cell_begin_read_", "tn_cell_read"},
    {"tn_cell_end_write_", "tn_cell_begin_write_", "tn_cell_write"},
    {"tn_mutex_end_", "tn_mutex_begin_", "tn_lock"},
    {"tn_scope_end_", "tn_scope_begin_", "tn_scope"},
};

static const struct Guard *guard_at(const Path *path) {
    const char *cleanup = path->parent ? NULL : path->variable->cleanup;
    for (size_t i = 0; cleanup && i < G_N_ELEMENTS(GUARDS); i++)
        if (g_str_equal(cleanup, GUARDS[i].cleanup))
            return &GUARDS[i];
    return NULL;
}

void check_guard_value(Lowering *lowering, const Path *path, Value value) {
    const struct Guard *guard = guard_at(path);
    if (!guard)
        return;
    bool is_made = value.kind == VALUE_PLACE && !value.path->parent &&
                   value.path->variable->kind == VARIABLE_TEMPORARY &&
                   !g_strcmp0(value.path->variable->name, guard->maker);
    if (!lowering->statements[lowering->at]->is_initial ||
        !(is_made || value.kind == VALUE_CONSTANT))
        reject_unproved(
            lowering,
            SAY(lowering->flow, "the guard %s would give back what it did not take",
                path_name(lowering->flow, path)),
            SAY(lowering->flow, "give it one value, straight from `%s`", guard->written));
}

/* A value that one of libtenure's macros is putting together. */
bool is_being_built(const Path *path) {
    const Path *root = path->variable->root;
    return path->variable->kind == VARIABLE_TEMPORARY && !path->variable->name &&
           access_reaches(root, DEPTH_VALUE, path);
}

static bool counts_a_tail(const Lowering *lowering, const Module *module, const Field *field) {
    const Member *member = module->members[field - module->unit->fields];
    return member && lowering->callees->descriptions->is_tail_length[member->number];
}

static bool is_tail_length(const Lowering *lowering, const Path *path) {
    return counts_a_tail(lowering, path->shape->module, path->field) &&
           !access_reaches(path->variable->root, DEPTH_VALUE, path);
}

/* An assignment copies the length of a tail, but not its elements. */
static void check_tail(Lowering *lowering, EventKind kind, const Path *path) {
    const Shape *shape = path->shape;
    if (kind != EVENT_WRITE || shape->type->kind != TYPE_STRUCT ||
        (!path->parent && !path->variable->name))
        return;
    for (uint32_t i = 0; i < shape->type->members.count; i++)
        if (counts_a_tail(lowering, shape->module, shape_fields(shape) + i) &&
            path->variable->kind != VARIABLE_TEMPORARY)
            reject_unproved(lowering,
                            SAY(lowering->flow,
                                "%s is given the length of a tail that it does not have",
                                path_name(lowering->flow, path)),
                            "keep it where a `_tail` form has put it");
}

void check_encapsulation(Lowering *lowering, EventKind kind, const Path *path) {
    Flow *flow = lowering->flow;
    bool is_change = event_kind_changes(kind), is_behind_pointer = false;
    if (((is_change && kind != EVENT_WRITE) || kind == EVENT_SHARE) && guard_at(path))
        reject_unproved(lowering,
                        SAY(flow, "the guard %s is moved, lent or changed", path_name(flow, path)),
                        "lend its target instead");
    check_tail(lowering, kind, path);
    for (const Path *step = path; step->parent && !is_being_built(path); step = step->parent) {
        is_behind_pointer |= step->step == STEP_DEREF;
        if (step->step == STEP_DEREF && path_is_erased(step->parent) && !lowering->passes_context)
            reject_unproved(
                lowering,
                SAY(flow, "only its methods know what %s points to", path_name(flow, step->parent)),
                "use `tn_call` or `tn_callback`");
        if (!step->field)
            continue;
        bool is_sealed = path_has_mark(step, "tn_sealed") || is_tail_length(lowering, step);
        if (path_has_mark(step, "tn_hidden") || shape_is_named(step->parent->shape, "tn_gc_heap") ||
            (is_sealed && is_change && !is_behind_pointer))
            reject_unproved(lowering,
                            SAY(flow, "%s is libtenure's to %s", path_name(flow, step),
                                is_sealed ? "change" : "use"),
                            "use its type's own operations");
        else if (!is_change && path_has_mark(step, "tn_guarded"))
            reject_unproved(lowering, SAY(flow, "%s is read past its guard", path_name(flow, step)),
                            "borrow it with `tn_cell_read` or `tn_lock`");
    }
}
