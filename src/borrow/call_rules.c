/* The rules for a call that no prototype states: they turn on its callee, or on several of its
 * arguments at once. */
#include "borrow/calls.h"

/* Loans end at unannotated pointers, but `f(p, p)` is an alias whatever `p` is. */
void check_raw_aliases(const Call *call) {
    Flow *flow = call->lowering->flow;
    for (const Passing *a = call->arguments; a < call->arguments + call->count; a++) {
        if (!a->slot || !a->target || a->target->reach != REACH_RAW ||
            !role_is_exclusive(a->shape->role))
            continue;
        for (const Passing *b = call->arguments; b < call->arguments + call->count; b++)
            if (b != a && b->slot && b->target == a->target && a->target->step == STEP_DEREF &&
                a->value.place.index == b->value.place.index)
                complain(flow, NULL,
                         &(Complaint){.kind = role_is_exclusive(b->shape->role)
                                                  ? "two-mutable-borrows"
                                                  : "mutable-and-shared",
                                      .span = MAX(a, b)->span,
                                      .message = SAY(flow, "%s is lent to `%s` twice, once mutably",
                                                     path_name(flow, a->target), call->name),
                                      .label = "second borrow",

                                      .notes = {{MIN(a, b)->span, "first borrow"}}});
    }
}

/* moves.c does not follow elements, so it would let the callee have one twice. */
void check_moved_elements(const Call *call, uint32_t first) {
    Lowering *lowering = call->lowering;
    const Event *begin = flow_event(lowering->flow, first),
                *end = flow_event(lowering->flow, next_point(lowering));
    for (const Event *move = begin; move < end && !lowering->is_unsafe; move++) {
        if (move->kind != EVENT_MOVE || !path_is_in_element(move->path))
            continue;
        for (const Event *other = begin; other < end; other++)
            if (other != move && other->kind >= EVENT_SHARE && other->kind <= EVENT_MOVE &&
                other->kind != EVENT_ALIAS && other->path->variable == move->path->variable &&
                access_reaches(other->path, DEPTH_ALL, move->path))
                complain_of_element(lowering, move->path);
    }
}

/* A function that only looks at what qsort or bsearch lends it, as bytes. */
bool is_comparator(const Call *call, Value value) {
    if (value.kind != VALUE_FUNCTION || !entity_is_among(call->callee, " qsort bsearch "))
        return false;
    const Signature *signature = signature_of_entity(call->lowering->callees, value.function);
    for (uint32_t i = 1; i < signature->slot_count; i++) {
        const Slot *slot = &signature->slots[i];
        if (slot->shape->role != ROLE_REF || slot->shape->target->has_pointers || slot->has_lenders)
            return false;
    }
    return signature->slot_count == 3 && !signature->slots[0].shape->has_pointers;
}

/* Is it a resize whose size may be 0, so that NULL may mean that the block was freed? */
bool may_shrink_to_nothing(const Call *call, const Passing *block) {
    const Argument *written =
        &lowering_unit(call->lowering)->arguments[call->statement->arguments.first];
    if (!must_prove(call->lowering) || !entity_is_among(call->callee, " realloc reallocarray "))
        return false;
    for (uint32_t i = block - call->arguments + 1; i < call->count; i++)
        if (!is_nonzero(call->lowering, written[i].value))
            return true;
    return false;
}

static bool only_returns_null(const Entity *function) {
    if (!function->body)
        return false;
    FOR_EACH_STATEMENT(statement, function->module->unit, function->body) {
        const Place *target = unit_place(function->module->unit, statement->target);
        if (statement->target.index && target->kind == PLACE_LOCAL &&
            target->local.index == RESULT_LOCAL &&
            (statement->kind != STATEMENT_COPY || statement->a.kind != OPERAND_INTEGER))
            return false;
    }
    return true;
}

/* Nothing makes the thread that joins it take the result. */
static bool returns_owner_to_joiner(const Call *call, Value routine) {
    if (routine.kind != VALUE_FUNCTION)
        return routine.kind == VALUE_PLACE && shape_is_pointer(routine.path->shape) &&
               !shape_is_data_pointer(routine.path->shape);
    return signature_of_entity(call->lowering->callees, routine.function)
               ->slots[0]
               .shape->is_tracked &&
           !only_returns_null(routine.function);
}

static bool is_local_storage(Value pointer) {
    return pointer.kind == VALUE_ADDRESS && pointer.path->variable->kind == VARIABLE_LOCAL &&
           access_reaches(pointer.path->variable->root, DEPTH_VALUE, pointer.path);
}

/* The compiler compares a macro's pointer with the type that it names, but not their marks. */
static void check_pattern(const Call *call, const Passing *pattern) {
    Value given = pattern[-1].value;
    if (!given.path || pattern->value.kind != VALUE_PLACE)
        return;
    const Shape *wanted = pattern->value.path->shape->target;
    const Path *target = value_target(call->lowering, given, wanted);
    bool is_untyped = target->variable->is_trusted && target->shape->type->kind == TYPE_VOID;
    if (!is_untyped && !shapes_agree(target->shape, wanted))
        reject_unproved(call->lowering,
                        SAY(call->lowering->flow,
                            "%s is used as a type with other marks than its own",
                            path_name(call->lowering->flow, target)),
                        "name the type that it has");
}

static const Shape *innermost(const Shape *shape) {
    while (shape->target)
        shape = shape->target;
    return shape;
}

/* A cast of a macro's argument shows only in the type of the temporary that holds it. */
static void check_generic_argument(const Call *call, const Passing *argument) {
    Lowering *lowering = call->lowering;
    const Unit *unit = lowering_unit(lowering);
    PlaceId place = place_in(
        unit->arguments[call->statement->arguments.first + (argument - call->arguments)].value);
    if (!argument->slot || !argument->value.path || !stands_for_value(local_at(lowering, place)))
        return;
    const Shape *written = innermost(type_shape(lowering, unit_place(unit, place)->type));
    const Shape *real = innermost(argument->value.path->shape);
    if (type_is_record(written->type) && written->has_pointers && real->type->kind != TYPE_VOID &&
        !shapes_agree(written, real))
        reject_unproved(lowering,
                        SAY(lowering->flow, "%s is cast between types that hold different pointers",
                            path_name(lowering->flow, argument->value.path)),
                        NULL);
}

const Shape *guarded_shape(const Call *call) {
    if (!entity_is_among(call->callee,
                         " tn_mutex_begin_ tn_cell_begin_read_ tn_cell_begin_write_ ") ||
        !call->arguments[0].target)
        return NULL;
    const Path *holder = call->arguments[0].target;
    const Shape *shape = holder->variable->real_target && holder->depth == 1
                             ? holder->variable->real_target
                             : holder->shape;
    if (shape_is_named(shape, "tn_mutex_") || shape_is_named(shape, "tn_cell_"))
        return shape_of(call->lowering->flow->shapes, shape->module,
                        shape_fields(shape)[shape->type->members.count - 1].type);
    if (shape->type->kind != TYPE_VOID || !holder->variable->is_trusted)
        reject_unproved(call->lowering,
                        SAY(call->lowering->flow, "%s is not a cell or a mutex",
                            path_name(call->lowering->flow, holder)),
                        NULL);
    return NULL;
}

/* What strict code may not call, whatever its prototype says. */
void check_callee(const Call *call) {
    Lowering *lowering = call->lowering;
    Flow *flow = lowering->flow;
    const Statement *statement = call->statement;
    const char *help = call->callee ? replacement_for(call->callee) : NULL;
    bool is_internal = is_library(call) && g_str_has_suffix(call->name, "_") &&
                       !statement->span.in_macro && !statement->is_cleanup;
    if (help || is_internal)
        reject_unproved(lowering, SAY(flow, "no marks can tell what `%s` does", call->name), help);
    check_callbacks(call);
    if (call->callee && call->callee->symbol->returns_twice && call->count &&
        !is_local_storage(call->arguments[0].value))
        reject_unproved(lowering, "a jump may come to this handler after its function has returned",
                        "make the `jmp_buf` a local, and lend it to what may jump");
    for (const Passing *argument = call->arguments; argument < call->arguments + call->count;
         argument++) {
        check_one_heap(lowering, argument->value);
        if (argument->is_pattern)
            check_pattern(call, argument);
        else if (is_library(call))
            check_generic_argument(call, argument);
        if (g_str_has_prefix(call->name, "tn_sort_") &&
            argument == call->arguments + call->count - 1 &&
            effects_of(lowering->callees, argument->value.function) & EFFECT_JUMPS)
            reject_unproved(lowering, "a jump out of a sort may leave an element in two places",
                            "let the comparison return");
        if (starts_thread(call) && returns_owner_to_joiner(call, argument->value))
            reject_unproved(lowering, "nothing makes the joiner of this thread take its result",
                            "use `tn_spawn`");
    }
}

/* libtenure tells by these tags where a value goes that it is given the address of. */
void check_destination(const Call *call, const Passing *argument) {
    Lowering *lowering = call->lowering;
    Flow *flow = lowering->flow;
    const Shape *parameter = argument->shape;
    const Unit *unit = parameter->module->unit;
    if (!argument->slot || !argument->target || !is_library(call))
        return;
    const Path *value = argument->target;
    TypeId type = shape_type_id(parameter);
    if (annotation_has_tag(unit, type, "tn_sent") && value->shape->is_unsendable)
        complain(flow, NULL,
                 &(Complaint){
                     .kind = "not-sendable",
                     .span = argument->span,
                     .message = "a value that is bound to its thread is handed to another",
                     .label = "this leads to an Rc, a collected pointer, an arena or a shared cell",
                     .help = "share through an Arc, and change through a mutex or an atomic"});
    if (value->shape->owns_heap && (annotation_has_tag(unit, type, "tn_dropped_late") ||
                                    annotation_has_tag(unit, type, "tn_lasting")))
        reject_unproved(lowering, "a collected heap goes where it may be closed unseen",
                        "keep it in a local, a field or a Box");
    bool is_dropped_late =
        value->shape->has_drop &&
        (annotation_has_tag(unit, type, "tn_dropped_late") ||
         (annotation_has_tag(unit, type, "tn_counted") && value->shape->is_thread_bound));
    if ((must_prove(lowering) || annotation_has_tag(unit, type, "tn_sent")) &&
        (is_dropped_late || annotation_has_tag(unit, type, "tn_lasting")))
        for (uint32_t r = 0; r < value->shape->regions; r++)
            require_outlives(lowering, region_at(value->regions, r), STATIC_REGION);
}
