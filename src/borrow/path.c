/* The tree of paths below each variable. */
#include "borrow/path.h"

#include <string.h>

Variable *variable_new(Flow *flow, VariableKind kind, const char *name, Span span,
                       const Shape *shape, Regions regions) {
    Variable *variable = POOL_NEW(flow->pool, Variable, 1);
    *variable = (Variable){.number = flow->variables->len,
                           .kind = kind,
                           .name = name,
                           .span = span,
                           .root = POOL_NEW(flow->pool, Path, 1)};
    *variable->root = (Path){.variable = variable,
                             .shape = shape,
                             .regions = regions,
                             .reach = kind == VARIABLE_GLOBAL ? REACH_EXCLUSIVE : REACH_OWNED,
                             .has_state = shape->is_tracked,
                             .slot = NO_SLOT};
    g_ptr_array_add(flow->variables, variable);
    return variable;
}

/* A new child starts out like its parent, but without state. */
static Path *child(Flow *flow, Path *parent, Step step, const Field *field, const Shape *shape,
                   bool *is_new) {
    Path **link = &parent->first_child;
    for (; *link; link = &(*link)->sibling)
        if ((*link)->step == step && (*link)->field == field &&
            (step != STEP_CAST || (*link)->shape == shape))
            break;
    *is_new = !*link;
    if (*is_new) {
        *link = POOL_NEW(flow->pool, Path, 1);
        **link = (Path){.parent = parent,
                        .variable = parent->variable,
                        .shape = shape,
                        .field = field,
                        .regions = parent->regions,
                        .step = step,
                        .reach = parent->reach,
                        .is_counted = parent->is_counted,
                        .depth = parent->depth + 1,
                        .slot = NO_SLOT};
    }
    return *link;
}

/* A struct may reach this unit through another's prototype; its fields go by the position. */
static const Field *field_at_home(const Shape *record, const Module **module, const Field *field) {
    Rows here = unit_type((*module)->unit, field->parent)->members, home = record->type->members;
    if (record->module == *module || here.count != home.count)
        return field;
    size_t position = field - &(*module)->unit->fields[here.first];
    *module = record->module;
    return &record->module->unit->fields[home.first + position];
}

Path *path_field(Flow *flow, Path *record, const Module *module, const Field *field) {
    field = field_at_home(record->shape, &module, field);
    const Shape *shape = shape_of(flow->shapes, module, field->type);
    bool is_union = record->shape->type->kind == TYPE_UNION, is_new;
    Path *path = child(flow, record, is_union ? STEP_CAST : STEP_FIELD, field, shape, &is_new);
    if (is_new) {
        path->regions = (Regions){record->shape->regions ? record->regions.first : NO_REGION, 0};
        path->has_state = record->has_state && shape->is_tracked;
    }
    return path;
}

Path *path_deref(Flow *flow, Path *pointer) {
    static const Reach reaches[] = {
        [ROLE_NONE] = REACH_RAW,      [ROLE_OWN] = REACH_OWNED,     [ROLE_REF] = REACH_SHARED,
        [ROLE_MUT] = REACH_EXCLUSIVE, [ROLE_OUT] = REACH_EXCLUSIVE, [ROLE_SINK] = REACH_EXCLUSIVE,
    };
    const Shape *shape = pointer->shape;
    bool is_new;
    Path *path = child(flow, pointer, STEP_DEREF, NULL, shape->target, &is_new);
    if (is_new) {
        path->is_counted = shape->role && (pointer->is_counted || shape_is_counted(shape->target));
        path->reach = MAX(pointer->reach, reaches[shape->role]);
        path->regions.first =
            shape->role ? region_at(pointer->regions, shape_is_borrow(shape)) : NO_REGION;
        if (shape->is_collected && flow->is_strict) /* it may outlive every scope */
            path->regions = (Regions){STATIC_REGION, 0};
        path->has_state =
            pointer->has_state && path->reach < REACH_SHARED && shape->target->is_tracked;
    }
    return path;
}

Path *path_element(Flow *flow, Path *array) {
    bool is_new;
    return child(flow, array, STEP_ELEMENT, NULL, array->shape->target, &is_new);
}

Path *path_neighbour(Flow *flow, Path *path) {
    bool is_new;
    if (path->step == STEP_ELEMENT)
        return path;
    if (path->shape->type->kind == TYPE_ARRAY) /* a row: one of its own elements is as good */
        return child(flow, path, STEP_CAST, NULL, path->shape, &is_new);
    return child(flow, path, STEP_ELEMENT, NULL, path->shape, &is_new);
}

Path *path_cast(Flow *flow, Path *path, const Shape *shape) {
    if (shapes_agree(path->shape, shape))
        return path;
    bool is_new;
    Path *cast = child(flow, path, STEP_CAST, NULL, shape, &is_new);
    cast->regions = (Regions){path->shape->regions ? path->regions.first : NO_REGION, 0};
    return cast;
}

bool path_has_neighbours(const Path *path) {
    for (const Path *below = path->first_child; below; below = below->sibling)
        if (below->step == STEP_ELEMENT)
            return true;
    return false;
}

bool path_is_in_element(const Path *path) {
    while (path && path->step != STEP_ELEMENT)
        path = path->parent;
    return path;
}

bool path_is_prefix(const Path *prefix, const Path *path) {
    while (path->depth > prefix->depth)
        path = path->parent;
    return path == prefix;
}

bool path_has_mark(const Path *path, const char *mark) {
    return path->field && path->field->attributes.index &&
           g_str_equal(unit_string(path->shape->module->unit, path->field->attributes), mark);
}

bool path_is_erased(const Path *path) {
    return path->field && path->shape->role &&
           (shape_is_named(path->parent->shape, "tn_dyn_") ||
            shape_is_named(path->parent->shape, "tn_box_dyn_"));
}

bool path_is_owner(const Path *path) {
    return path->shape->role == ROLE_OWN ||
           (path->shape->owns && path_has_mark(path, "tn_payload"));
}

bool access_reaches(const Path *access, Depth depth, const Path *other) {
    Depth needed = DEPTH_VALUE;
    for (; other->depth > access->depth; other = other->parent)
        if (other->step == STEP_DEREF)
            needed = MAX(needed, other->parent->shape->role == ROLE_OWN ? DEPTH_OWNED : DEPTH_ALL);
    while (access->depth > other->depth)
        access = access->parent;
    if (access == other)
        return depth >= needed;
    /* Walk up to where they part. Below an element or a cast, only equal types can be compared. */
    while (access->parent != other->parent) {
        access = access->parent;
        other = other->parent;
    }
    return access->step != STEP_FIELD || other->step != STEP_FIELD;
}

static const char *field_name(const Path *path) {
    const char *name = unit_string(path->shape->module->unit, path->field->name);
    return path_has_mark(path, "tn_payload") ? name + strlen("tn_payload_") : name;
}

static const Path *skip_unwritten(const Path *path) {
    while (path->field ? !*field_name(path) : path->step == STEP_CAST)
        path = path->parent;
    return path;
}

static const char *spell(Pool *pool, const Path *path, bool is_operand) {
    path = skip_unwritten(path);
    if (path->step == STEP_ROOT) {
        const Variable *variable = path->variable;
        if (variable->kind == VARIABLE_TEMPORARY && variable->name)
            return pool_format(pool, "%s(...)", variable->name);
        return variable->name ? variable->name : "(...)";
    }
    if (path->step == STEP_DEREF)
        return pool_format(pool, is_operand ? "(*%s)" : "*%s", spell(pool, path->parent, false));
    if (path_has_mark(path->parent, "tn_payload"))
        return spell(pool, path->parent, is_operand);
    const Path *base = skip_unwritten(path->parent);
    bool is_through_pointer = base->step == STEP_DEREF;
    bool hides_deref = is_through_pointer && (path->field || path->shape == base->shape);
    const char *start = spell(pool, hides_deref ? base->parent : base, true);
    if (path->field)
        return pool_format(pool, "%s%s%s", start, hides_deref ? "->" : ".", field_name(path));
    return pool_format(pool, "%s[_]", start);
}

const char *path_name(const Flow *flow, const Path *path) {
    const Variable *variable = path->variable;
    if (variable->kind == VARIABLE_COLLECTED)
        return "a collected object";
    if (skip_unwritten(path)->step == STEP_ROOT) {
        if (variable->kind == VARIABLE_RESULT)
            return "the result";
        if (!variable->name || g_str_has_prefix(variable->name, "tn_checked_"))
            return "a temporary value";
        if (variable->kind == VARIABLE_TEMPORARY)
            return pool_format(flow->pool, "the result of `%s`", variable->name);
    }
    return pool_format(flow->pool, "`%s`", spell(flow->pool, path, false));
}
