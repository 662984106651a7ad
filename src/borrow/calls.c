/* Lowers a call. An annotated parameter is held to its prototype; an unannotated one does what
 * inference found, and promises nothing about aliases.
 *
 * C leaves the order of arguments open, so the kindest is taken: reads, then shared borrows and
 * moves, then exclusive borrows. All of them last until the call.
 */
#include <string.h>

#include "borrow/calls.h"
#include "borrow/outcome.h"

typedef enum { PHASE_READ, PHASE_TAKE, PHASE_LEND, PHASE_EFFECT, PHASE_COUNT } Phase;

const Signature *signature_of_call(Lowering *lowering, const Statement *statement) {
    const Entity *callee = called_entity(lowering->module, statement);
    const Signature *contract =
        lowering->flow->is_strict && !statement->is_unsafe
            ? library_contract(lowering->callees, lowering->module, statement)
            : NULL;
    if (contract)
        return contract;
    if (callee)
        return signature_of_entity(lowering->callees, callee);
    const Shape *shape = type_shape(lowering, statement->a.type);
    return signature_of_type(lowering->callees, shape_is_pointer(shape) ? shape->target : shape);
}

ParameterRole inferred_role(const Lowering *lowering, const Statement *statement, uint32_t which) {
    const Entity *callee = called_entity(lowering->module, statement);
    if (!callee)
        return PARAMETER_UNKNOWN;
    ParameterRole role = infer_parameter_role(lowering->callees->inference, callee, which);
    bool is_variadic =
        which >= unit_type(callee->module->unit, callee->symbol->type)->members.count;
    if (is_variadic && lowering->flow->is_strict && only_formats(callee))
        return PARAMETER_READ;
    return !role && is_variadic && callee->symbol->takes_format ? PARAMETER_READ : role;
}

/* --strict believes models and libtenure, but not what was inferred from a body. */
static bool is_believed(const Call *call) {
    return is_library(call) ||
           (call->callee && (!call->callee->body || call->callee->symbol->is_from_system));
}

static uint32_t instance(const Call *call, uint32_t region) {
    return region == STATIC_REGION ? region : call->first_region + region - 1;
}

static bool is_conditional(const Passing *argument) {
    bool is_owner = argument->value.kind == VALUE_PLACE && argument->value.path->shape->owns;
    return argument->slot ? argument->slot->annotation.has_condition
                          : argument->role == PARAMETER_RESIZED && is_owner;
}

static Manner manner_of_release(const Call *call, const Passing *argument) {
    bool is_untyped = argument->shape->target && argument->shape->target->type->kind == TYPE_VOID;
    if (argument->role == PARAMETER_RESIZED ||
        entity_is_among(call->callee, " tn_realloc tn_try_realloc "))
        return (Manner){.ignores_content = true};
    if (entity_is_among(call->callee, " free free_sized tn_free tn_free_sized "))
        return (Manner){.frees_only_block = true};
    /* It is not told whether such a function also releases what the target owns. */
    return (Manner){.ignores_content = !argument->slot || (is_untyped && !is_library(call))};
}

static void release(Call *call, Passing *argument) {
    Lowering *lowering = call->lowering;
    const Shape *shape = argument->shape;
    if (!argument->slot)
        shape = shape_as(lowering->flow->pool, shape, ROLE_OWN, shape->target);
    Regions regions = argument->slot ? argument->regions : (Regions){NO_REGION, 0};
    take_value(lowering, argument->value, shape, regions, manner_of_release(call, argument));
}

static bool is_annotated_value(Value value) {
    if (value.kind == VALUE_PLACE)
        return value.path->shape->role;
    return value.kind == VALUE_ADDRESS && value.path->reach != REACH_RAW &&
           !access_reaches(value.path->variable->root, DEPTH_VALUE, value.path);
}

static bool writes_zeroes(const Call *call) {
    return entity_is_among(call->callee, " bzero explicit_bzero ") ||
           (entity_is_among(call->callee, " memset ") && call->count == 3 &&
            call->arguments[1].value.kind == VALUE_CONSTANT && !call->arguments[1].value.constant);
}

/* `memset(p, 0, sizeof *p)` is an assignment. */
static bool clears_target(const Call *call, const Passing *argument) {
    if (argument != call->arguments || call->count != 3 || !argument->target->shape->is_tracked ||
        !entity_is_among(call->callee, " memset "))
        return false;
    Value size = call->arguments[2].value;
    return writes_zeroes(call) && size.kind == VALUE_CONSTANT &&
           (uint64_t)size.constant >= argument->target->shape->type->size;
}

static void write_through(Call *call, Passing *argument) {
    Lowering *lowering = call->lowering;
    Path *target = argument->target;
    if (clears_target(call, argument)) {
        Event *write = target == lowering->just_moved ? NULL : touch(lowering, EVENT_WRITE, target);
        if (write)
            write->content = CONTENT_EMPTY;
        lowering->just_moved = NULL;
        return;
    }
    bool is_bytewise = argument->shape->target->type->kind == TYPE_VOID && !writes_zeroes(call);
    bool is_opaque =
        target->variable->is_trusted || (target->shape->type->is_from_system && !is_bytewise);
    bool is_unproved = target->shape->has_pointers && !is_opaque && !is_library(call);
    if (is_unproved)
        reject_unproved(lowering,
                        SAY(lowering->flow, "`%s` may overwrite the pointers in %s", call->name,
                            path_name(lowering->flow, target)),
                        entity_is_among(call->callee, " qsort qsort_r ") ? "use `tn_sort`" : NULL);
    Event *event = touch(lowering, EVENT_LEND, target);
    if (event)
        event->ignores_content = true;
    if (target->has_state && (is_unproved || !must_prove(lowering)))
        emit(lowering, EVENT_SET, target)->content = CONTENT_UNKNOWN;
}

static void look_through(Call *call, Passing *argument) {
    Lowering *lowering = call->lowering;
    argument->target = value_target(lowering, argument->value, argument->shape->target);
    bool is_formatted =
        argument - call->arguments + 1 >= call->signature->slot_count && only_formats(call->callee);
    bool is_list = is_believed(call) && shape_is_named(argument->shape->target, "__va_list") &&
                   strstr(call->name, "scanf") == NULL;
    if (!is_library(call) && !is_formatted && !is_list &&
        (!is_believed(call) || !argument->role || argument->role == PARAMETER_KEPT))
        reject_unproved(lowering,
                        SAY(lowering->flow,
                            "a pointer is passed to an unannotated parameter of `%s`", call->name),
                        starts_thread(call) ? "use `tn_spawn`" : "annotate its prototype");
    if (argument->role == PARAMETER_WRITTEN)
        return;
    Event *event = touch(lowering, EVENT_READ, argument->target);
    if (event)
        event->ignores_content = true;
    /* A bytewise copy may be a move. */
    if (argument->target->has_state && entity_is_among(call->callee, " memcpy memmove ") &&
        !must_prove(lowering))
        emit(lowering, EVENT_SET, argument->target)->content = CONTENT_UNKNOWN;
}

static void pass_unannotated(Call *call, Passing *argument, Phase phase) {
    Lowering *lowering = call->lowering;
    const Shape *shape = argument->shape;
    Value value = argument->value;
    bool is_pointer = shape_is_data_pointer(shape) && value.kind != VALUE_CONSTANT &&
                      value.kind != VALUE_LITERAL && value.kind != VALUE_FUNCTION &&
                      !shape->is_collected;
    bool is_number = shape->type->kind == TYPE_INTEGER && value.kind != VALUE_CONSTANT;
    bool is_released = argument->role == PARAMETER_RELEASED || argument->role == PARAMETER_RESIZED;
    if (phase == PHASE_READ) {
        check_collected_value(lowering, value, shape);
        if (type_is_record(shape->type) && shape->is_tracked && argument->role != PARAMETER_READ)
            reject_unproved(lowering,
                            SAY(lowering->flow,
                                "`%s` is not declared to take the pointers in this struct",
                                call->name),
                            "annotate its prototype");
        if (is_pointer)
            look_through(call, argument);
        else if (shape_is_pointer(shape) && !shape_is_data_pointer(shape) &&
                 !is_comparator(call, value))
            take_value(lowering, value, shape, (Regions){NO_REGION, 0}, (Manner){0});
        else
            read_value(lowering, value);
    } else if (phase != PHASE_EFFECT || is_conditional(argument)) {
        return;
    } else if (is_released &&
               (is_annotated_value(value) || ((is_pointer || is_number) && must_prove(lowering)))) {
        release(call, argument);
    } else if (is_pointer && argument->role == PARAMETER_WRITTEN) {
        write_through(call, argument);
    } else if (argument->role == PARAMETER_KEPT || is_released ||
               (!argument->role && (is_pointer ? !shape->target->type->is_const
                                               : call->callee && call->callee->body))) {
        lose_track_of(lowering, value);
    }
}

static void pass_annotated(Call *call, Passing *argument, Phase phase) {
    Lowering *lowering = call->lowering;
    const Shape *shape = argument->shape;
    Value value = argument->value;
    if (phase != (role_is_exclusive(shape->role) ? PHASE_LEND : PHASE_TAKE))
        return;
    if (shape->target && (value.kind == VALUE_PLACE || value.kind == VALUE_ADDRESS))
        argument->target = value_target(lowering, value, shape->target);
    if (role_is_exclusive(shape->role) && argument->target && is_library(call))
        emit_closing(lowering, argument->target);
    if (shape->role != ROLE_OWN) {
        take_value(lowering, value, shape, argument->regions, (Manner){0});
        Event *last = flow_event(lowering->flow, next_point(lowering) - 1);
        if (shape->role == ROLE_OUT && !is_conditional(argument) && argument->target &&
            last->kind == EVENT_LEND)
            last->overwrites = last->path == argument->target && argument->target->shape->target;
    } else if (!is_conditional(argument)) {
        release(call, argument);
    } else if (value.kind == VALUE_PLACE) {
        /* Whether or not it is taken, nothing else may use it meanwhile. */
        Event *event = touch(lowering, EVENT_LEND, value.path);
        if (event) {
            event->content = CONTENT_UNKNOWN;
            event->region = flow_new_regions(lowering->flow, 1);
        }
    }
}

static void pass_to_destroyer(Call *call, const Passing *argument) {
    Value value = argument->value;
    bool is_pointer = value.kind == VALUE_ADDRESS ||
                      (value.kind == VALUE_PLACE && shape_is_data_pointer(value.path->shape));
    if (is_pointer && call->callee && is_users_function(call->callee) &&
        !call->lowering->flow->is_strict)
        emit_destructions(call->lowering, call->callee, argument - call->arguments,
                          value_target(call->lowering, value, NULL));
}

static Content content_of_result(const Call *call, const Shape *shape) {
    if (shape->role != ROLE_OWN || !shape->target || shape->target->type->kind != TYPE_VOID)
        return CONTENT_FULL;
    if (entity_is_among(call->callee, " calloc tn_alloc_zeroed tn_try_alloc_zeroed "))
        return CONTENT_ZEROED;
    if (entity_is_among(call->callee, " malloc aligned_alloc tn_alloc tn_try_alloc "))
        return CONTENT_FRESH;
    if (is_library(call))
        return CONTENT_FULL;
    for (uint32_t i = 0; i < call->count; i++)
        if (is_conditional(&call->arguments[i]))
            return CONTENT_OPAQUE;
    return call->lowering->flow->is_strict ? CONTENT_FRESH : CONTENT_OPAQUE;
}

/* What an unannotated function returns, when that is not an owner. */
static Value inferred_result(const Call *call, ResultContract contract, const Shape *shape) {
    if (!shape_is_data_pointer(shape) || (must_prove(call->lowering) && !is_believed(call)))
        return (Value){.kind = VALUE_PLAIN};
    if (call->lowering->flow->is_strict &&
        entity_is_among(call->callee, " __errno_location __h_errno_location ")) {
        Variable *number =
            variable_new(call->lowering->flow, VARIABLE_GLOBAL, "errno", call->lowering->span,
                         shape->target, (Regions){STATIC_REGION, 0});
        number->is_thread_local = true;
        return (Value){.kind = VALUE_ADDRESS, .path = number->root};
    }
    if (contract.role == RESULT_STATIC ||
        (is_library(call) && !contract.role && shape->target->type->is_const))
        return (Value){.kind = call->lowering->flow->is_strict ? VALUE_STATIC : VALUE_PLAIN};
    int lender = __builtin_ctzll(contract.lenders | UINT64_C(1) << 63);
    if (contract.role != RESULT_BORROWED || contract.lenders != UINT64_C(1) << lender ||
        (uint32_t)lender >= call->count)
        return (Value){.kind = VALUE_PLAIN};
    const Passing *argument = &call->arguments[lender];
    if (argument->value.kind == VALUE_LITERAL)
        return argument->value;
    if (!argument->target)
        return (Value){.kind = VALUE_PLAIN};
    Flow *flow = call->lowering->flow;
    return (Value){.kind = VALUE_ADDRESS,
                   .path = path_cast(flow, path_neighbour(flow, argument->target), shape->target),
                   .is_vague = true};
}

/* Emits the point at which the callee runs, and gives the result. */
static Value run_callee(Call *call, bool needs_status) {
    Lowering *lowering = call->lowering;
    Flow *flow = lowering->flow;
    const Slot *slot = &call->signature->slots[0];
    const Shape *shape = slot->shape;
    ResultContract contract = {0};
    if (call->callee && !shape->is_tracked)
        contract = infer_result(lowering->callees->inference, call->callee);
    bool is_inferred_owner = contract.role == RESULT_OWNED &&
                             (is_believed(call) || !flow->is_strict) &&
                             (shape_is_data_pointer(shape) || shape->type->kind == TYPE_INTEGER);
    if (is_inferred_owner)
        shape = shape_as(flow->pool, shape, ROLE_OWN, shape->target);
    if (!shape->is_tracked && !shape->is_collected && !needs_status) {
        emit(lowering, EVENT_NOTHING, NULL);
        return inferred_result(call, contract, shape);
    }
    Regions regions = is_inferred_owner ? (Regions){flow_new_regions(flow, shape->regions), 1}
                                        : (Regions){instance(call, slot->first_region), 1};
    Variable *result =
        variable_new(flow, VARIABLE_TEMPORARY, call->name, lowering->span, shape, regions);
    result->content = content_of_result(call, shape);
    for (uint32_t i = 0; i < call->count && result->content == CONTENT_FRESH && !result->block_size;
         i++)
        if (call->arguments[i].value.kind == VALUE_CONSTANT &&
            (i || !entity_is_among(call->callee, " aligned_alloc ")))
            result->block_size = call->arguments[i].value.constant;
    result->may_leak = is_inferred_owner && !flow->is_strict;
    result->is_trusted =
        shape->target && shape->target->type->kind == TYPE_VOID && is_library(call) &&
        !entity_is_among(call->callee,
                         " tn_arena_alloc tn_arena_try_alloc tn_realloc tn_try_realloc ");
    result->is_blank = entity_is_among(call->callee, " tn_checked_new_ tn_checked_try_new_ ");
    result->real_target = guarded_shape(call);
    result->root->is_status = needs_status;
    emit(lowering, EVENT_WRITE, result->root)->content =
        result->content == CONTENT_FULL ? CONTENT_FULL : CONTENT_OPAQUE;
    return (Value){.kind = VALUE_PLACE, .path = result->root};
}

/* What has happened to an argument once the callee has succeeded. */
static void settle(Call *call, Passing *argument) {
    Lowering *lowering = call->lowering;
    Role role = argument->slot ? argument->shape->role : ROLE_NONE;
    Path *target = argument->target;
    lowering->span = argument->span;
    if (is_conditional(argument) && role != ROLE_OUT) {
        release(call, argument);
    } else if (target && role == ROLE_SINK && !is_library(call) &&
               is_in_collected_object(lowering, target)) {
        reject_move_from_collected(lowering, target);
    } else if (!target || target->reach >= REACH_SHARED) {
        return;
    } else if (role == ROLE_OUT && target->has_state) {
        emit(lowering, EVENT_SET, target)->replaces = true;
    } else if (role == ROLE_SINK &&
               entity_is_among(call->callee, " tn_checked_fill_ tn_checked_share_ ") &&
               shape_moves(target->shape)) {
        move_out(lowering, (Value){.kind = VALUE_PLACE, .path = target}, (Manner){.empties = true});
        if (call->arguments[0].target && call->arguments[0].target->has_state)
            emit(lowering, EVENT_SET, call->arguments[0].target)->content = CONTENT_CARRIED;
    } else if (role == ROLE_SINK && is_library(call) && !target->shape->role) {
        if (target->has_state) /* a dropped vector or arena is an empty one */
            emit(lowering, EVENT_SET, target)->content = CONTENT_EMPTY;
    } else if (role == ROLE_SINK && shape_moves(target->shape)) {
        if (is_library(call) && target->has_state) /* it may have been moved from already */
            emit(lowering, EVENT_SET, target)->content = CONTENT_EMPTY;
        move_out(lowering, (Value){.kind = VALUE_PLACE, .path = target},
                 (Manner){.empties = is_library(call)});
    }
}

static void settle_by_result(Call *call, Passing *argument, Path *result, bool is_first) {
    Lowering *lowering = call->lowering;
    Condition condition =
        argument->slot ? argument->slot->annotation.condition : (Condition){OPERATOR_NOT_EQUAL, 0};
    enum { FAILS, SUCCEEDS, FREES };
    uint32_t before = end_node(lowering), arms[FREES + 1];
    int count = may_shrink_to_nothing(call, argument) ? FREES + 1 : FREES;
    for (int arm = 0; arm < count; arm++) {
        add_edge(lowering, before, begin_node(lowering));
        Event *assume = emit(lowering, EVENT_ASSUME, result);
        assume->operation =
            arm == SUCCEEDS ? condition.operation : operator_negated(condition.operation);
        assume->constant = condition.value;
        assume->is_decision = is_first;
        uint32_t first = next_point(lowering);
        if (arm != FAILS)
            settle(call, argument);
        for (; arm == FREES && first < next_point(lowering); first++)
            flow_event(lowering->flow, first)->is_zero_resize = true;
        arms[arm] = end_node(lowering);
    }
    uint32_t after = begin_node(lowering);
    for (int arm = count; arm-- > 0;)
        add_edge(lowering, arms[arm], after);
}

static void gather_arguments(Call *call) {
    Lowering *lowering = call->lowering;
    const Argument *written = &lowering_unit(lowering)->arguments[call->statement->arguments.first];
    for (uint32_t i = 0; i < call->count; i++) {
        const Slot *slot =
            i + 1 < call->signature->slot_count ? &call->signature->slots[i + 1] : NULL;
        Passing *argument = &call->arguments[i];
        argument->span = lowering->span =
            written[i].span.line ? written[i].span : call->statement->span;
        argument->value = resolve_operand(lowering, written[i].value);
        check_operand_order(lowering, i + 1, argument->value);
        argument->shape = slot ? slot->shape : type_shape(lowering, written[i].value.type);
        argument->is_pattern =
            slot && is_library(call) &&
            annotation_has_tag(slot->shape->module->unit, shape_type_id(slot->shape), "tn_pattern");
        if (slot && slot->shape->is_tracked) {
            argument->slot = slot;
            argument->regions = (Regions){instance(call, slot->first_region), 1};
        } else {
            argument->role = inferred_role(lowering, call->statement, i);
            if (!argument->role && is_library(call))
                argument->role = PARAMETER_READ;
        }
    }
}

/* Marks what the call does to its first argument, if it is one of libtenure's that free memory. */
static void note_destruction(const Call *call, uint32_t first) {
    if (!is_library(call))
        return;
    bool grows =
        entity_is_among(call->callee, " tn_checked_grow_ tn_string_push tn_string_append_format "
                                      "tn_string_append_list tn_read_line ") ||
        g_str_has_prefix(call->name, "tn_map_insert_") ||
        g_str_has_prefix(call->name, "tn_map_entry_") ||
        g_str_has_prefix(call->name, "tn_deque_push_");
    if (!grows && !g_str_has_prefix(call->name, "tn_drop_") &&
        !entity_is_among(call->callee, " tn_checked_drop_ tn_checked_delete_ tn_checked_clear_ "
                                       "tn_arena_reset tn_arena_free "))
        return;
    for (uint32_t point = first; point < next_point(call->lowering); point++) {
        Event *event = flow_event(call->lowering->flow, point);
        event->destroys = event->kind == EVENT_LEND || event->kind == EVENT_STIR ||
                          (event->kind == EVENT_MOVE && !grows);
        event->frees_only_block = grows && event->destroys;
    }
}

void lower_call(Lowering *lowering, const Statement *statement) {
    Flow *flow = lowering->flow;
    Call call = {.lowering = lowering,
                 .statement = statement,
                 .callee = called_entity(lowering->module, statement),
                 .signature = signature_of_call(lowering, statement),
                 .count = statement->arguments.count};
    Value pointer = resolve_operand(lowering, statement->a);
    if (pointer.kind == VALUE_PLACE && shape_is_pointer(pointer.path->shape) &&
        !shape_is_data_pointer(pointer.path->shape) && !call.signature->is_annotated)
        call.signature = signature_of_type(lowering->callees, pointer.path->shape->target);
    check_operand_order(lowering, 0, pointer);
    read_value(lowering, pointer);
    call.name = call.callee ? call.callee->name : "the function";
    if (call.signature->problem)
        complain(
            flow, call.signature,
            &(Complaint){.kind = "bad-annotation",
                         .span = statement->span,
                         .message = SAY(flow, "the annotations of `%s` make no sense", call.name),
                         .label = call.signature->problem});
    call.first_region = flow_new_regions(flow, call.signature->region_count - 1);
    call.arguments = POOL_NEW(flow->pool, Passing, call.count);
    gather_arguments(&call);
    lowering->span = statement->span;
    if (lower_cleanup(&call))
        return;
    if (call.count && is_method(pointer))
        call.arguments[0].is_context = true;
    if (must_prove(lowering))
        check_callee(&call);

    uint32_t first = next_point(lowering) + 1, first_region = flow->region_count;
    bool needs_status = false;
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        for (Passing *argument = call.arguments; argument < call.arguments + call.count;
             argument++) {
            if (argument->is_pattern)
                continue;
            lowering->span = argument->span;
            needs_status |= is_conditional(argument);
            if (phase == PHASE_LEND)
                pass_to_destroyer(&call, argument);
            lowering->passes_context = argument->is_context;
            (argument->slot ? pass_annotated : pass_unannotated)(&call, argument, phase);
        }
    }
    lowering->passes_context = false;
    lowering->span = statement->span;
    note_destruction(&call, first - 1);
    check_moved_elements(&call, first - 1);
    check_raw_aliases(&call);
    for (uint32_t i = 0; i < call.count; i++)
        check_destination(&call, &call.arguments[i]);
    emit_collection(lowering, statement);
    emit_jump(&call);
    if (must_prove(lowering))
        emit_opening(lowering, call.callee, call.signature);
    uint32_t extra_regions = flow->region_count - first_region;
    Value result = run_callee(&call, needs_status);
    for (uint32_t i = 0; i < call.signature->bound_count; i++)
        require_outlives(lowering, instance(&call, call.signature->bounds[i].longer),
                         instance(&call, call.signature->bounds[i].shorter));
    keep_live(lowering, (Regions){first_region, 1}, extra_regions, first);
    for (const Passing *argument = call.arguments; argument < call.arguments + call.count;
         argument++)
        if (argument->slot)
            keep_live(lowering, argument->regions, argument->shape->regions, first);

    bool is_first = true;
    for (Passing *argument = call.arguments; argument < call.arguments + call.count; argument++) {
        if (is_conditional(argument))
            settle_by_result(&call, argument, result.path, is_first);
        else
            settle(&call, argument);
        is_first &= !is_conditional(argument);
    }
    lowering->span = statement->span;
    if (statement->target.index)
        assign(lowering, statement->target, result);
    for (uint32_t i = 0; i < call.count; i++)
        end_rvalue(lowering, call.arguments[i].value);
    if (call.callee && call.callee->symbol->returns_twice)
        begin_handler(lowering);
    if (call.callee && infer_never_returns(lowering->callees->inference, call.callee)) {
        end_node(lowering);
        begin_node(lowering);
    }
}
