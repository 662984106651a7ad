/* What it means to put a value somewhere: the destination's annotation decides between a move, a
 * borrow and a copy, and the regions of the value must outlive those of the destination. */
#include <string.h>

#include "borrow/lower.h"

void require_outlives(Lowering *lowering, uint32_t longer, uint32_t shorter) {
    if (longer != shorter && longer != NO_REGION && shorter != NO_REGION && longer != STATIC_REGION)
        g_array_append_vals(lowering->flow->outlives,
                            &(Outlives){longer, shorter, MAX(next_point(lowering), 1) - 1}, 1);
}

/* From `first` to the latest event. */
void keep_live(Lowering *lowering, Regions regions, uint32_t count, uint32_t first) {
    for (uint32_t r = 0; r < count && first < next_point(lowering); r++)
        g_array_append_vals(lowering->flow->stretches,
                            &(Stretch){region_at(regions, r), first, next_point(lowering) - 1}, 1);
}

/* After a cast, regions without a counterpart are tied to `around`, the borrow that holds them. */
static void relate(Lowering *lowering, const Shape *from_shape, Regions from, const Shape *to_shape,
                   Regions to, bool is_invariant, uint32_t around) {
    for (uint32_t r = 0; r < MAX(from_shape->regions, to_shape->regions); r++) {
        uint32_t longer = r < from_shape->regions ? region_at(from, r) : around;
        uint32_t shorter = r < to_shape->regions ? region_at(to, r) : around;
        if (r < from_shape->regions || to_shape->type->kind != TYPE_VOID)
            require_outlives(lowering, longer, shorter);
        if (r < MIN(from_shape->regions, to_shape->regions) &&
            (is_invariant || (to_shape->invariant | from_shape->invariant) >> r & 1))
            require_outlives(lowering, shorter, longer);
    }
}

void check_cast(Lowering *lowering, const Path *source, const Shape *to, bool may_write) {
    const Shape *real = source->depth == 1 ? source->variable->real_target : NULL;
    const Shape *from = real ? real : source->shape;
    bool is_generic = to->type->kind == TYPE_VOID && to->regions;
    if ((real || !source->variable->is_trusted) && !is_generic && !shapes_agree(from, to) &&
        (to->has_pointers || (may_write && from->has_pointers)))
        reject_unproved(lowering,
                        SAY(lowering->flow, "%s is cast between types that hold different pointers",
                            path_name(lowering->flow, source)),
                        from->type->kind == TYPE_VOID || to->type->kind == TYPE_VOID
                            ? "keep its type with `TN_CLOSURE` or `tn_spawn`"
                            : NULL);
}

/* An owner that is released as another type leaves behind what its target owns. */
static void check_erasure(Lowering *lowering, const Path *owner, const Shape *to, Manner manner) {
    const Shape *from = owner->shape->target;
    bool is_generic = to->type->kind == TYPE_VOID && to->regions;
    bool is_opaque = type_is_record(from->type) && !from->type->members.count;
    bool is_managed = shape_is_managed(from);
    bool is_lost = manner.frees_only_block ? is_managed || (is_opaque && from->owns)
                                           : (from->owns || from->has_drop || is_managed) &&
                                                 !is_generic && !shapes_agree(from, to);
    if (is_lost && !owner->variable->is_trusted)
        reject_unproved(lowering,
                        SAY(lowering->flow, "%s loses its type, and with it what its target owns",
                            path_name(lowering->flow, owner)),
                        "hand it on as a trait object, or to `tn_spawn`");
}

/* A borrow cannot last longer than those that it goes through. */
static void reborrow(Lowering *lowering, const Path *path, uint32_t region) {
    for (const Path *step = path; step->parent; step = step->parent) {
        if (step->step != STEP_DEREF || !shape_is_borrow(step->parent->shape))
            continue;
        require_outlives(lowering, step->parent->regions.first, region);
        if (step->parent->shape->role == ROLE_REF)
            break;
    }
}

static void alias(Lowering *lowering, Value value, const Shape *shape, uint32_t region) {
    if (value.kind != VALUE_ADDRESS &&
        (value.kind != VALUE_PLACE || !shape_is_pointer(value.path->shape)))
        return;
    Path *path = value_target(lowering, value, shape->target);
    const Path *root = path->variable->root;
    bool is_near =
        path->variable->is_alias &&
        access_reaches(path_deref(lowering->flow, path->variable->root), DEPTH_VALUE, path);
    if (is_near) {
        require_outlives(lowering, root->regions.first, region);
    } else if (!access_reaches(root, DEPTH_VALUE, path)) {
        Event *loan = emit(lowering, EVENT_ALIAS, path);
        loan->region = region;
        loan->ignores_content = true;
    }
    if (path->reach != REACH_RAW)
        reborrow(lowering, path, region);
}

/* A shared borrow with a cleanup holds a lock, as tn_reading does: its target is safe until then.
 */
static bool is_behind_guard(const Path *path) {
    for (; path->depth > 1; path = path->parent)
        if (path->step == STEP_DEREF && path->parent->shape->role == ROLE_REF)
            return false;
    return path->variable->cleanup && path->variable->root->shape->role == ROLE_REF;
}

static void borrow(Lowering *lowering, Path *path, const Shape *shape, Regions regions) {
    bool is_exclusive = role_is_exclusive(shape->role);
    if (path->variable->kind == VARIABLE_GLOBAL && is_exclusive && path->reach != REACH_RAW)
        reject_unproved(lowering,
                        SAY(lowering->flow, "any call may use the global %s while it is lent",
                            path_name(lowering->flow, path->variable->root)),
                        "keep it in a `tn_mutex_t`");
    check_cast(lowering, path, shape->target, is_exclusive);
    Event *event = touch(lowering, is_exclusive ? EVENT_LEND : EVENT_SHARE, path);
    if (!event) {
        if (lowering->callees->uses_library)
            emit(lowering, EVENT_ALIAS, path)->region = regions.first;
        return;
    }
    event->ignores_content = shape->role == ROLE_OUT;
    event->content = shape->role == ROLE_MUT ? CONTENT_FULL : CONTENT_UNKNOWN;
    /* Nothing done here can disturb what a shared borrow points to, so that needs no loan. */
    if (path->reach != REACH_SHARED || is_behind_guard(path))
        event->region = regions.first;
    reborrow(lowering, path, regions.first);
    relate(lowering, path->shape, path->regions, shape->target,
           (Regions){regions.first + 1, regions.stride}, is_exclusive, regions.first);
}

void complain_of_element(Lowering *lowering, const Path *element) {
    Flow *flow = lowering->flow;
    complain(
        flow, NULL,
        &(Complaint){.kind = "move-out-of-borrow",
                     .span = lowering->span,
                     .message = SAY(flow, "%s is moved out of an array, which still counts on it",
                                    path_name(flow, element)),
                     .label = "moved or released here",
                     .help = "assign the element in the next statement, or use `tn_move`; "
                             "a `tn_vec` drops its elements itself"});
}

void move_out(Lowering *lowering, Value value, Manner manner) {
    Flow *flow = lowering->flow;
    Path *path = value.path;
    if (manner.frees_only_block && shape_is_pointer(path->shape))
        path_deref(flow, path); /* so that what it owns is followed */
    if (!manner.empties && is_in_collected_object(lowering, path))
        reject_move_from_collected(lowering, path);
    emit_closing(lowering, path);
    Event *event = touch(lowering, EVENT_MOVE, path);
    if (!event || event->kind != EVENT_MOVE)
        return;
    event->empties = manner.empties;
    event->frees_only_block = manner.frees_only_block;
    event->ignores_content = manner.ignores_content;
    if (path_is_in_element(path) && !manner.empties && !lowering->is_unsafe &&
        !path->variable->is_trusted && !is_refilled_at_once(lowering, value.place))
        complain_of_element(lowering, path);
}

static void forget(Lowering *lowering, Path *path) {
    if (path->has_state)
        emit(lowering, EVENT_SET, path)->content = CONTENT_UNKNOWN;
}

/* The owner of the block that the path lies in, or NULL. */
static Path *owner_around(Path *path, bool *is_at_start) {
    *is_at_start = true;
    for (; path->parent && path->step != STEP_DEREF; path = path->parent)
        *is_at_start &= path->field && !path->field->bit_offset;
    return path->parent && path->parent->shape->role == ROLE_OWN ? path->parent : NULL;
}

void lose_track_of(Lowering *lowering, Value value) {
    if (must_prove(lowering))
        return;
    if (value.kind == VALUE_ADDRESS) {
        bool is_at_start;
        Path *owner = owner_around(value.path, &is_at_start);
        forget(lowering, owner ? owner : value.path);
    } else if (value.kind == VALUE_PLACE && value.path->shape->owns) {
        forget(lowering, value.path);
    } else if (value.kind == VALUE_PLACE && role_is_exclusive(value.path->shape->role)) {
        forget(lowering, path_deref(lowering->flow, value.path));
    }
}

void let_go(Lowering *lowering, Value value) {
    read_value(lowering, value);
    lose_track_of(lowering, value);
}

static void complain_of_release(Lowering *lowering, Value value) {
    Flow *flow = lowering->flow;
    const char *message = "static memory is released, or handed on as an owner";
    Remark note = {0};
    if (value.kind == VALUE_ADDRESS) {
        message = SAY(flow, "a borrow of %s is released, or handed on as an owner",
                      path_name(flow, value.path));
    } else if (value.path) {
        const char *name = path_name(flow, value.path);
        message = SAY(flow, "%s is only borrowed, but is released or handed on as an owner", name);
        if (!value.path->parent)
            note = (Remark){value.path->variable->span,
                            SAY(flow, "%s is `%s`", name, role_spelling(value.path->shape->role))};
    }
    complain(flow, NULL,
             &(Complaint){.kind = "release-of-borrow",
                          .span = lowering->span,
                          .message = message,
                          .label = "this needs an owner",
                          .help = "make a copy, or let the owner do it",
                          .notes = {note}});
}

/* Elements are not told apart, so only a block that holds one value can be seen to be filled. */
static void check_fresh(Lowering *lowering, const Variable *block, const Shape *target) {
    const Unit *unit = target->module->unit;
    Rows fields = target->type->members;
    const Shape *last = target->type->kind == TYPE_STRUCT && fields.count
                            ? shape_of(lowering->flow->shapes, target->module,
                                       unit->fields[fields.first + fields.count - 1].type)
                            : NULL;
    bool has_plain_tail = last && !last->type->size && !last->is_tracked;
    if (target->is_tracked && block->block_size != target->type->size && !has_plain_tail)
        reject_unproved(lowering, "the pointers in this block may be used before they have values",
                        "get it from `calloc`");
}

static Content take_from_owner(Lowering *lowering, Value value, const Shape *shape, Regions regions,
                               Manner manner) {
    const Path *path = value.path;
    Content content = path->parent ? CONTENT_FULL : path->variable->content;
    if (shape->target && path->shape->target && content != CONTENT_FRESH &&
        content != CONTENT_ZEROED) {
        if (!shapes_agree(path->shape->target, shape->target) && must_prove(lowering))
            check_cast(lowering, path_deref(lowering->flow, value.path), shape->target, false);
        check_erasure(lowering, path, shape->target, manner);
    } else if (shape->target && content != CONTENT_FULL && shape_is_managed(shape->target)) {
        reject_unproved(lowering, "only libtenure can make a block of this type", NULL);
    } else if (shape->target && content == CONTENT_FRESH) {
        check_fresh(lowering, path->variable, shape->target);
    }
    move_out(lowering, value, manner);
    relate(lowering, path->shape, path->regions, shape, regions, false,
           manner.is_stored && lowering->flow->is_strict ? STATIC_REGION : NO_REGION);
    return content == CONTENT_FULL ? CONTENT_CARRIED : content;
}

static Content take_owner(Lowering *lowering, Value value, const Shape *shape, Regions regions,
                          Manner manner) {
    if (value.kind == VALUE_CONSTANT)
        return CONTENT_EMPTY;
    if (value.kind == VALUE_PLACE && value.path->shape->role == ROLE_OWN)
        return take_from_owner(lowering, value, shape, regions, manner);
    bool is_at_start = false;
    Path *owner = value.kind == VALUE_ADDRESS ? owner_around(value.path, &is_at_start) : NULL;
    if (owner && (is_at_start || value.is_vague || lowering->is_unsafe)) {
        if (value.is_vague)
            reject_unproved(lowering, "this may not point to the start of its block", NULL);
        take_from_owner(lowering, (Value){.kind = VALUE_PLACE, .path = owner}, shape, regions,
                        manner);
        return CONTENT_OPAQUE;
    }
    bool is_borrowed = value.kind == VALUE_LITERAL || value.kind == VALUE_STATIC ||
                       (value.kind == VALUE_ADDRESS && value.path->reach != REACH_RAW) ||
                       (value.kind == VALUE_PLACE && shape_is_borrow(value.path->shape));
    read_value(lowering, value);
    if (is_borrowed && !lowering->is_unsafe) {
        complain_of_release(lowering, value);
        return CONTENT_UNKNOWN;
    }
    reject_unproved(lowering, "an unannotated value becomes an owner",
                    "annotate where it comes from");
    return CONTENT_OPAQUE;
}

void check_function_value(Flow *flow, Span span, const Signature *given, const Signature *wanted) {
    if (!signature_serves(flow->pool, flow->shapes, given, wanted, !flow->is_strict))
        complain(flow, NULL,
                 &(Complaint){
                     .kind = "signature-mismatch",
                     .span = span,
                     .message = "this function's annotations differ from those of the pointer that "
                                "it is given to",
                     .label = "callers through the pointer would break its contract",
                     .help = "annotate both alike"});
}

static void take_function(Lowering *lowering, Value value, const Shape *shape) {
    const Signature *given = NULL;
    if (value.kind == VALUE_FUNCTION)
        given = signature_of_entity(lowering->callees, value.function);
    else if (value.kind == VALUE_PLACE && shape_is_pointer(value.path->shape) &&
             !shape_is_data_pointer(value.path->shape))
        given = signature_of_type(lowering->callees, value.path->shape->target);
    else if (value.kind != VALUE_CONSTANT)
        reject_unproved(lowering, "this is not known to be a function", NULL);
    read_value(lowering, value);
    if (given && !lowering->is_unsafe)
        check_function_value(lowering->flow, lowering->span, given,
                             signature_of_type(lowering->callees, shape->target));
}

static Content take_borrow(Lowering *lowering, Value value, const Shape *shape, Regions regions) {
    if (value.kind == VALUE_CONSTANT)
        return CONTENT_EMPTY;
    if (value.kind == VALUE_LITERAL && role_is_exclusive(shape->role))
        complain(lowering->flow, NULL,
                 &(Complaint){.kind = "write-through-shared",
                              .span = lowering->span,
                              .message = "a string literal is borrowed mutably",
                              .label = "it must not be changed",
                              .help = "copy it into an array"});
    Path *target = value_target(lowering, value, shape->target);
    borrow(lowering, target, shape, regions);
    return shape->role == ROLE_MUT && target->has_state && target->shape->role == ROLE_OWN &&
                   shapes_agree(target->shape, shape->target)
               ? CONTENT_LENT
               : CONTENT_FULL;
}

static bool is_collected_or_null(Value value) {
    if (!value.path)
        return value.kind == VALUE_CONSTANT;
    const Path *pointer = value.path;
    if (value.kind == VALUE_ADDRESS) {
        while (pointer && pointer->step != STEP_DEREF)
            pointer = pointer->parent;
        pointer = pointer ? pointer->parent : NULL;
    }
    return pointer && (pointer->shape->is_collected ||
                       (!pointer->parent && pointer->variable->is_only_collected));
}

void check_collected_value(Lowering *lowering, Value value, const Shape *wanted) {
    if (wanted->is_collected && !is_collected_or_null(value))
        reject_unproved(lowering, "this is not known to point into a collected heap",
                        "get it from `tn_gc_new`");
}

static void check_copy(Lowering *lowering, const Path *path) {
    Flow *flow = lowering->flow;
    if (path->shape->leads_to_handler)
        reject_unproved(lowering,
                        SAY(flow, "a copy of %s may outlast the function that it jumps to",
                            path_name(flow, path)),
                        "lend the `jmp_buf` instead");
    else if (!shape_moves(path->shape) && (path->reach != REACH_OWNED || path->is_counted))
        reject_unproved(lowering, SAY(flow, "%s is copied past its guard", path_name(flow, path)),
                        "borrow it with `tn_cell_read` or `tn_lock`");
}

Content take_value(Lowering *lowering, Value value, const Shape *shape, Regions regions,
                   Manner manner) {
    if (shape->holds_guarded && value.kind == VALUE_PLACE)
        check_copy(lowering, value.path);
    if (shape->role == ROLE_OWN)
        return take_owner(lowering, value, shape, regions, manner);
    if (shape->role)
        return take_borrow(lowering, value, shape, regions);
    if (shape_is_pointer(shape) && !shape_is_data_pointer(shape)) {
        if (manner.is_stored && is_method(value))
            reject_unproved(lowering, "a closure's function is kept apart from its context",
                            "keep the closure itself");
        take_function(lowering, value, shape);
        return CONTENT_FULL;
    }
    if (!shape->is_tracked) {
        check_collected_value(lowering, value, shape);
        let_go(lowering, value);
        if (shape_is_pointer(shape) && shape->regions)
            alias(lowering, value, shape, regions.first);
        return CONTENT_FULL;
    }
    if (value.kind != VALUE_PLACE) {
        reject_unproved(lowering, "the pointers in this struct come from nowhere known", NULL);
        return CONTENT_UNKNOWN;
    }
    if (shape_moves(shape))
        move_out(lowering, value, manner);
    else
        touch(lowering, EVENT_READ, value.path);
    relate(lowering, value.path->shape, value.path->regions, shape, regions, false, NO_REGION);
    return shape_moves(shape) ? CONTENT_CARRIED : CONTENT_FULL;
}

static bool is_worth_standing_for(Value value) {
    if (value.kind != VALUE_PLACE)
        return true;
    return value.path->is_status || value.path->shape->has_pointers ||
           value.path->shape->is_tracked;
}

static void define_temporary(Lowering *lowering, LocalFacts *local, Value value) {
    if (!is_worth_standing_for(value)) {
        read_value(lowering, value);
        value = (Value){.kind = VALUE_PLAIN};
    }
    local->value = value;
    local->finished = next_point(lowering);
}

/* An unannotated field that inference found to own takes an owner as an annotated one would. */
static bool is_owning_field(const Lowering *lowering, const Path *path) {
    if (!path->field || must_prove(lowering))
        return false;
    const Module *module = path->shape->module;
    const Member *member = module->members[path->field - module->unit->fields];
    return member && infer_member_owns(lowering->callees->inference, member);
}

static void note_status(Event *write, Value value) {
    bool is_followed = value.path && value.kind != VALUE_ADDRESS && value.path->is_status;
    write->path->is_status |= is_followed;
    write->source = is_followed ? value.path : NULL;
    write->is_comparison = value.kind == VALUE_TEST;
    write->operation = value.operation;
    write->is_constant =
        value.kind == VALUE_CONSTANT || value.kind == VALUE_LITERAL || value.kind == VALUE_ADDRESS;
    write->constant = value.kind == VALUE_CONSTANT || value.kind == VALUE_TEST ? value.constant : 1;
}

static void store(Lowering *lowering, Path *path, Value value, Manner manner) {
    Flow *flow = lowering->flow;
    const Shape *shape = path->shape;
    Regions regions = {flow_new_regions(flow, shape->regions), 1};
    uint32_t first = next_point(lowering) + 1;
    bool is_owner = value.kind == VALUE_PLACE && value.path->shape->role == ROLE_OWN;
    Content content = CONTENT_FULL;
    lowering->passes_context = path_is_erased(path) && is_being_built(path);
    if (is_owner && !shape->role && is_owning_field(lowering, path))
        move_out(lowering, value, (Manner){.ignores_content = true});
    else
        content = take_value(lowering, value, shape, regions, manner);
    lowering->passes_context = false;
    if (is_owner && !shape->role && value.path->variable->kind == VARIABLE_TEMPORARY &&
        must_prove(lowering)) {
        reject_unproved(
            lowering,
            SAY(flow, "%s is given an owner, but is not annotated", path_name(flow, path)),
            "mark it `tn_own`");
        value.path->variable->may_leak = true;
    }
    /* The C library follows the pointers in a struct or array that it is given. */
    bool is_seen_by_others = path->parent || path->variable->is_addressed ||
                             path->reach != REACH_OWNED || path->variable->kind == VARIABLE_RESULT;
    check_guard_value(lowering, path, value);
    if (!shape->role && !shape->is_collected && shape_is_data_pointer(shape) && value.path &&
        is_seen_by_others && !path_has_mark(path, "tn_sealed"))
        reject_unproved(
            lowering,
            SAY(flow, "%s is given a pointer, but is not annotated", path_name(flow, path)),
            "mark it `tn_own`, `tn_ref` or `tn_mut`");
    if (content == CONTENT_FRESH && shape_is_pointer(shape))
        path_deref(flow, path); /* so that what it lacks is followed */
    Event *write = touch(lowering, EVENT_WRITE, path);
    if (write && write->kind == EVENT_WRITE) {
        write->content = content;
        note_status(write, value);
    }
    relate(lowering, shape, regions, shape, path->regions, false, NO_REGION);
    keep_live(lowering, regions, shape->regions, first);
    if (value.kind == VALUE_PLACE && value.path->variable->kind == VARIABLE_TEMPORARY &&
        !value.path->parent &&
        ((value.path->is_status && value.path->variable->name) ||
         (is_owner && !shape_is_borrow(shape))))
        g_hash_table_insert(lowering->heirs, value.path, path);
}

void end_rvalue(Lowering *lowering, Value value) {
    if (value.kind == VALUE_ADDRESS && value.path->variable->is_rvalue &&
        access_reaches(value.path->variable->root, DEPTH_VALUE, value.path))
        emit(lowering, EVENT_DEAD, value.path->variable->root);
}

void assign(Lowering *lowering, PlaceId target, Value value) {
    LocalFacts *local = local_at(lowering, target);
    Manner manner = {.is_stored = true};
    if (stands_for_value(local)) {
        define_temporary(lowering, local, value);
        return;
    }
    if (local && local->is_temporary) {
        const Unit *unit = lowering_unit(lowering);
        LocalId id = unit_place(unit, target)->local;
        const char *name = unit_string(unit, body_local(unit, lowering->body, id)->name);
        bool is_new = !local->variable;
        Variable *variable =
            local_variable(lowering, id, is_new ? storage_shape(lowering, id, value) : NULL);
        const Variable *source = value.kind == VALUE_PLACE ? value.path->variable : NULL;
        if (source && source->kind == VARIABLE_TEMPORARY && !value.path->parent) {
            variable->may_leak |= source->may_leak;
            variable->is_blank = source->is_blank;
            variable->block_size = local->assignments == 1 ? source->block_size : 0;
            variable->content = local->assignments == 1 || is_new ? source->content : CONTENT_FULL;
        }
        variable->is_only_collected =
            (is_new || variable->is_only_collected) && is_collected_or_null(value);
        bool is_move = g_str_has_prefix(name, "tn_moved_");
        manner.empties = is_move || g_str_has_prefix(name, "tn_taken_");
        lowering->just_moved = is_move && shape_moves(variable->root->shape) ? value.path : NULL;
    }
    Path *path = resolve_place(lowering, target);
    if (!local)
        check_store_order(lowering, path, value);
    store(lowering, path, value, manner);
    end_rvalue(lowering, value);
}
