/* What each statement and branch does to a path. */
#include "fix/path.h"
#include "ownership/naming.h"

enum { ZEROED_BIT = 63 };

static const Place *place_at(const Tracer *tracer, PlaceId id) {
    return unit_place(tracer->function->unit, id);
}

static const Type *type_at(const Tracer *tracer, TypeId id) {
    return unit_type(tracer->function->unit, id);
}

static bool is_alias(Alias alias) {
    return alias > ALIAS_FRESH;
}

static bool holds_object(const Path *path) {
    return 1U << path->hold & (HOLDS_OBJECT | HOLDS(OUTPUT) | HOLDS(FOREIGN));
}

static void set_hold(Tracer *tracer, Path *path, Hold hold) {
    tracer->trace->is_unsafe |= path->hold == HOLD_DUE && hold != HOLD_EMPTY;
    path->hold = hold;
    path->call = NULL;
    path->is_tested = false;
}

static void give(Tracer *tracer, Path *path) {
    if (holds_object(path) || path->hold == HOLD_DUE)
        set_hold(tracer, path, HOLD_GIVEN);
}

static void remember(Tracer *tracer, Path *path, Fact fact) {
    if (tracer->function->flow.is_addressed[fact.local])
        fact = (Fact){RANGE_ANY, fact.local, .alias = is_alias(fact.alias) ? fact.alias : 0};
    tracer->trace->is_unsafe |= !path_set_fact(path, fact);
}

/* Stops waiting for the result of a call. */
static void settle(Tracer *tracer, Path *path) {
    if (path->call && path->hold != HOLD_OUTPUT && path_hold(tracer, path) != path->hold)
        set_hold(tracer, path, path_hold(tracer, path));
    path->call = NULL;
}

static void await(Path *path, const Statement *call, uint32_t argument) {
    for (uint32_t i = 0; i < path->fact_count; i++)
        path->facts[i].is_verdict = false;
    path->call = call;
    path->argument = argument;
    path->verdict = RANGE_ANY;
}

static void use_subject(Tracer *tracer, Path *path) {
    tracer->trace->is_unsafe |= path->hold == HOLD_PATCHED;
    if (path->hold != HOLD_OUTPUT)
        return;
    g_array_append_val(tracer->reliances, ((Reliance){path->call, path->verdict}));
    set_hold(tracer, path, HOLD_OWNED);
}

static Alias read_place(Tracer *tracer, Path *path, PlaceId id);

/* How the memory that holds a place stands to the object. */
static Alias locate(Tracer *tracer, Path *path, PlaceId id) {
    const Place *place = place_at(tracer, id);
    if (place->kind <= PLACE_GLOBAL)
        return ALIAS_NONE;
    if (place->kind != PLACE_DEREF) {
        const Place *base = place_at(tracer, place->base);
        if (subject_tie(tracer->subject, place->base) == TIE_SELF)
            return read_place(tracer, path, place->base);
        if (base->kind != PLACE_LOCAL)
            return locate(tracer, path, place->base);
        return read_place(tracer, path, place->base) ? ALIAS_CONTAINS : ALIAS_NONE;
    }
    Alias pointer = read_place(tracer, path, place->base);
    if (pointer == ALIAS_SAME) {
        tracer->trace->is_unsafe |= path->hold == HOLD_CLEARED;
        path->is_tested = holds_object(path);
    }
    return is_alias(pointer) ? pointer : ALIAS_NONE;
}

static Alias read_place(Tracer *tracer, Path *path, PlaceId id) {
    const Place *place = place_at(tracer, id);
    Alias around = locate(tracer, path, id);
    if (subject_tie(tracer->subject, id) == TIE_SELF) {
        use_subject(tracer, path);
        return ALIAS_SAME;
    }
    if (place->kind == PLACE_LOCAL) {
        Alias alias = path_fact(path, place->local.index).alias;
        tracer->trace->is_unsafe |= alias == ALIAS_STALE;
        return alias;
    }
    const Type *type = type_at(tracer, place->type);
    if (around == ALIAS_CONTAINS)
        return type_is_record(type)                        ? ALIAS_CONTAINS
               : type->kind == tracer->subject->type->kind ? ALIAS_INSIDE
                                                           : ALIAS_NONE;
    bool has_pointers = type->kind == TYPE_POINTER || type_is_record(type);
    return around && has_pointers && !tracer->subject->is_shallow ? ALIAS_PART : ALIAS_NONE;
}

static Fact read_operand(Tracer *tracer, Path *path, Operand operand) {
    Fact value = {.range = RANGE_ANY};
    if (operand.kind == OPERAND_INTEGER)
        value.range = range_between(operand.integer, operand.integer);
    if (operand.kind != OPERAND_PLACE)
        return value;
    const Place *place = place_at(tracer, operand.place);
    if (place->kind == PLACE_LOCAL)
        value = path_fact(path, place->local.index);
    value.alias = read_place(tracer, path, operand.place);
    if (subject_tie(tracer->subject, operand.place) == TIE_OWNER &&
        type_is_record(type_at(tracer, place->type))) {
        use_subject(tracer, path);
        value.alias = ALIAS_CONTAINS;
    }
    return value;
}

static void forget_aliases(Path *path) {
    for (uint32_t i = 0; i < path->fact_count; i++)
        if (is_alias(path->facts[i].alias) && path->facts[i].alias != ALIAS_STALE)
            path->facts[i].alias = ALIAS_NONE;
}

static bool is_nothing(const Subject *subject, Range range) {
    return subject_is_descriptor(subject) ? range.high < 0 : range_is(range, 0);
}

static void assign_subject(Tracer *tracer, Path *path, Fact value) {
    if (value.alias == ALIAS_SAME)
        return;
    forget_aliases(path);
    bool is_whole = type_is_record(tracer->subject->type);
    set_hold(tracer, path,
             is_nothing(tracer->subject, value.range) ? (is_whole ? HOLD_OWNED : HOLD_EMPTY)
             : value.alias == ALIAS_FRESH             ? HOLD_OWNED
                                                      : HOLD_FOREIGN);
    path->written = value.is_raw ? (uint64_t)value.is_zeroed << ZEROED_BIT : ALL_WRITTEN;
    path->is_tested = path->hold == HOLD_OWNED && !subject_is_descriptor(tracer->subject) &&
                      (is_whole || !range_has(value.range, 0));
}

/* The subject is now a field of another record. */
static void assign_owner(Tracer *tracer, Path *path, Fact value, bool is_record) {
    const Subject *subject = tracer->subject;
    bool is_zero = is_record ? range_is(value.range, 0) : value.is_zeroed;
    Hold hold = subject->field_owns && !is_record ? HOLD_INHERITED : HOLD_FOREIGN;
    if (is_zero)
        hold = subject_is_descriptor(subject) ? HOLD_FOREIGN : HOLD_EMPTY;
    else if (value.is_raw || range_is(value.range, 0))
        hold = HOLD_UNSET;
    tracer->trace->is_unsafe |= path->hold == HOLD_PATCHED && subject->is_indirect;
    forget_aliases(path);
    set_hold(tracer, path, hold);
    path->written = ALL_WRITTEN;
}

static const Place *root_without_pointer(const Tracer *tracer, const Place *place) {
    while (place->kind > PLACE_DEREF)
        place = place_at(tracer, place->base);
    return place->kind == PLACE_LOCAL ? place : NULL;
}

static void assign(Tracer *tracer, Path *path, PlaceId target, Fact value) {
    const Place *place = place_at(tracer, target), *root = root_without_pointer(tracer, place);
    Alias around = locate(tracer, path, target);
    Tie tie = subject_tie(tracer->subject, target);
    if (tie == TIE_SELF) {
        assign_subject(tracer, path, value);
        return;
    }
    if (tie) {
        assign_owner(tracer, path, tie == TIE_OWNER ? value : (Fact){.range = RANGE_ANY},
                     type_is_record(type_at(tracer, place->type)));
        value.alias = ALIAS_NONE;
    }
    if (place->kind == PLACE_LOCAL) {
        value.local = place->local.index;
        remember(tracer, path, value);
    } else if (around == ALIAS_SAME && place->kind == PLACE_FIELD) {
        path->written |= UINT64_C(1) << place->field.index % ZEROED_BIT;
    } else if (is_alias(value.alias) && root && !around) {
        remember(tracer, path, (Fact){RANGE_ANY, root->local.index, .alias = ALIAS_CONTAINS});
    } else if (is_alias(value.alias) && (!around || (around == ALIAS_CONTAINS && !root))) {
        give(tracer, path);
    }
}

/* A new object has one holder. Returns that local, or NULL. */
static const Place *take_fresh(Tracer *tracer, Path *path, Operand operand, Fact value) {
    if (value.alias != ALIAS_FRESH)
        return NULL;
    const Place *holder = place_at(tracer, operand.place);
    remember(tracer, path,
             (Fact){value.range, holder->local.index, .is_verdict = value.is_verdict});
    return holder;
}

static void run_copy(Tracer *tracer, Path *path, const Statement *statement) {
    Fact value = read_operand(tracer, path, statement->a);
    const Place *holder = take_fresh(tracer, path, statement->a, value);
    bool is_subject = subject_tie(tracer->subject, statement->target) == TIE_SELF;
    if (holder && !is_subject && function_spelling(tracer->function, statement->a.place))
        value.alias = ALIAS_NONE;
    assign(tracer, path, statement->target, value);
    if (holder && is_subject)
        remember(tracer, path, (Fact){RANGE_ANY, holder->local.index, .alias = ALIAS_SAME});
}

static void run_convert(Tracer *tracer, Path *path, const Statement *statement) {
    Fact value = read_operand(tracer, path, statement->a);
    const Type *from = type_at(tracer, statement->a.type);
    const Type *to = type_at(tracer, place_at(tracer, statement->target)->type);
    if (from->kind != to->kind && is_alias(value.alias))
        give(tracer, path);
    bool keeps_sign = from->kind == to->kind && to->is_signed && to->size >= sizeof(int);
    assign(tracer, path, statement->target, keeps_sign ? value : (Fact){.range = RANGE_ANY});
}

static void run_address(Tracer *tracer, Path *path, const Statement *statement) {
    const Place *place = place_at(tracer, statement->a.place);
    const Place *target = place_at(tracer, statement->target);
    Tie tie = subject_tie(tracer->subject, statement->a.place);
    Alias alias = locate(tracer, path, statement->a.place);
    if (place->kind == PLACE_LOCAL && !tie &&
        is_alias(read_place(tracer, path, statement->a.place)))
        alias = ALIAS_CONTAINS;
    /* A call is shown the address; through a variable anything could be done with it. */
    if ((tie == TIE_SELF || tie == TIE_OWNER) &&
        (target->kind != PLACE_LOCAL || !tracer->function->addresses[target->local.index].index))
        tracer->trace->is_unsafe = true;
    assign(tracer, path, statement->target,
           (Fact){RANGE_NOT_ZERO, .alias = alias == ALIAS_SAME ? ALIAS_INSIDE : alias});
}

static bool is_origin(const Tracer *tracer, const Item *item) {
    return tracer->subject->origin && item->at == tracer->subject->origin;
}

/* The origin, or another call of the same function. */
static bool makes_object(const Tracer *tracer, const Item *item) {
    const Function *function = tracer->function;
    const void *callee = call_identity(function, item->statement);
    for (const Item *other = function->items; other < function->items + function->item_count;
         other++)
        if (item_is_call(other) && is_origin(tracer, other) &&
            (other == item || (callee && callee == call_identity(function, other->statement))))
            return true;
    return false;
}

static bool is_releaser(const Tracer *tracer, const Statement *call) {
    return tracer->subject->releaser &&
           tracer->subject->releaser == call_identity(tracer->function, call);
}

static bool is_harmless(const Tracer *tracer, const Statement *call) {
    for (const Statement **known = tracer->subject->harmless; known && *known; known++)
        if (*known == call)
            return true;
    if (!g_ptr_array_find(tracer->trace->unknown_calls, call, NULL))
        g_ptr_array_add(tracer->trace->unknown_calls, (Statement *)call);
    return false;
}

static void release(Tracer *tracer, Path *path) {
    if (path->hold != HOLD_EMPTY && path->hold != HOLD_CLEARED)
        set_hold(tracer, path, HOLD_RELEASED);
}

static bool only_looks(ParameterRole role) {
    return role == PARAMETER_READ || role == PARAMETER_WRITTEN;
}

static void pass_object(Tracer *tracer, Path *path, const Item *item, uint32_t index, Alias alias) {
    const Statement *call = item->statement;
    const Entity *callee = called_entity(tracer->function->entity->module, call);
    ParameterRole role = call_role(tracer->function, call, index, RANGE_ANY);
    if (path->hold == HOLD_CLEARED && alias == ALIAS_SAME)
        tracer->trace->is_unsafe |= subject_is_descriptor(tracer->subject)
                                        ? role != PARAMETER_RELEASED
                                        : !accepts_null(tracer->function, call, index);
    settle(tracer, path);
    bool has_source =
        calls_callee(tracer->function->workshop->graph, tracer->function->entity->module, call);
    if (alias == ALIAS_PART) {
        if (role != PARAMETER_UNKNOWN && !only_looks(role))
            give(tracer, path);
    } else if (role == PARAMETER_RELEASED || is_releaser(tracer, call)) {
        release(tracer, path);
    } else if (is_origin(tracer, item) && alias == ALIAS_SAME && !call->target.index) {
        set_hold(tracer, path, HOLD_OWNED); /* its count is raised */
        path->is_tested = true;
    } else if (callee && strstr(callee->name, "IS_ERR") && path->hold == HOLD_OWNED) {
        await(path, call, index);
    } else if ((role == PARAMETER_UNKNOWN && !has_source) ||
               (has_source && only_looks(role) &&
                (alias == ALIAS_CONTAINS || type_is_record(tracer->subject->type)))) {
        if (!is_harmless(tracer, call))
            give(tracer, path);
    } else if (role == PARAMETER_WRITTEN && callee) {
        path->written |= UINT64_C(1) << callee->number % ZEROED_BIT;
    } else if (!only_looks(role) && holds_object(path)) {
        await(path, call, index);
    } else if (!only_looks(role)) {
        give(tracer, path);
    }
}

/* The callee can change the subject: it has its address, or its owner. */
static void pass_place(Tracer *tracer, Path *path, const Item *item, uint32_t index, Tie tie) {
    const Subject *subject = tracer->subject;
    const Statement *call = item->statement;
    const Entity *callee = called_entity(tracer->function->entity->module, call);
    ParameterRole role = call_role(tracer->function, call, index, RANGE_ANY);
    bool is_whole = tie == TIE_SELF && type_is_record(subject->type);
    settle(tracer, path);
    if (tie == TIE_OWNER &&
        (role == PARAMETER_RELEASED ||
         (subject->owner_goes && syntax_holds(subject->owner_goes, item->at)))) {
        set_hold(tracer, path, HOLD_UNSET);
        return;
    }
    tracer->trace->is_unsafe |= path->hold == HOLD_PATCHED && !makes_object(tracer, item);
    if (is_releaser(tracer, call) || (callee && is_named_like_destructor(callee->name))) {
        use_subject(tracer, path);
        release(tracer, path);
    } else if (!only_looks(role) && role != PARAMETER_UNKNOWN && !subject->is_indirect) {
        set_hold(tracer, path, HOLD_GIVEN);
    } else if (makes_object(tracer, item)) {
        bool is_set = 1U << path->hold & (HOLDS_OBJECT | HOLDS(EMPTY));
        if (path->hold != HOLD_FOREIGN || is_whole)
            set_hold(tracer, path, is_set || path->hold == HOLD_FOREIGN ? HOLD_OWNED : HOLD_OUTPUT);
        if (path->hold == HOLD_OUTPUT)
            await(path, call, index);
        path->written = ALL_WRITTEN;
    } else if (is_whole && holds_object(path)) {
        use_subject(tracer, path);
    } else if (role != PARAMETER_READ && tie == TIE_SELF) {
        set_hold(tracer, path, HOLD_FOREIGN);
    } else if (role != PARAMETER_READ && 1U << path->hold & (HOLDS(EMPTY) | HOLDS_NO_VALUE)) {
        set_hold(tracer, path, subject->field_owns ? HOLD_INHERITED : HOLD_FOREIGN);
    }
}

static bool is_zeroing(const char *allocator) {
    g_autofree char *name = g_ascii_strdown(allocator, -1);
    return strstr(name, "calloc") || strstr(name, "zalloc") || strstr(name, "alloc0") ||
           strstr(name, "zero");
}

static Fact result_of(const Tracer *tracer, const Item *item, const Fact *arguments) {
    const Statement *call = item->statement;
    const Entity *callee = called_entity(tracer->function->entity->module, call);
    bool is_untyped = call_is_untyped(tracer->function, call);
    ResultContract contract = call_result(tracer->function, call);
    if (contract.role == RESULT_OWNED ||
        (tracer->subject->origin_is_sure && makes_object(tracer, item)))
        return (Fact){RANGE_ANY, .alias = ALIAS_FRESH, .is_raw = is_untyped,
                      .is_zeroed = is_untyped && is_zeroing(call_name(tracer->function, call))};
    Fact result = {.range = RANGE_ANY};
    uint8_t kind = type_at(tracer, place_at(tracer, call->target)->type)->kind;
    for (uint32_t i = 0; kind >= TYPE_POINTER && i < call->arguments.count; i++) {
        bool lends = contract.role == RESULT_BORROWED && i < 64 && contract.lenders >> i & 1;
        if (lends && is_untyped && contract.lenders == UINT64_C(1) << i &&
            arguments[i].alias == ALIAS_FRESH)
            return arguments[i]; /* a wrapper that tests it */
        bool is_object = is_alias(arguments[i].alias) && !subject_is_descriptor(tracer->subject);
        /* A function does not hand back as its caller's what it may only read. */
        bool is_constant =
            callee && takes_constant(callee, i) &&
            !type_at(tracer, call_result_type(tracer->function, call)->target)->is_const &&
            callee->body;
        if (is_object && (lends || (contract.role == RESULT_UNKNOWN && !is_constant)))
            result.alias =
                MAX(result.alias, arguments[i].alias == ALIAS_PART ? ALIAS_PART : ALIAS_INSIDE);
    }
    return result;
}

/* As `strtol` does, a call may leave a pointer into the object in a variable that it is lent. */
static void alias_outputs(Tracer *tracer, Path *path, const Statement *call) {
    for (uint32_t i = 0; i < call->arguments.count; i++) {
        PlaceId lent =
            function_address(tracer->function, call_argument(tracer->function->unit, call, i));
        if (!lent.index || subject_tie(tracer->subject, lent) ||
            call_role(tracer->function, call, i, RANGE_ANY) == PARAMETER_READ)
            continue;
        const Type *type = type_at(tracer, place_at(tracer, lent)->type);
        if (type->kind == TYPE_POINTER || (type_is_record(type) && !type->is_from_system))
            assign(tracer, path, lent, (Fact){RANGE_ANY, .alias = ALIAS_INSIDE});
    }
}

static bool run_call(Tracer *tracer, Path *path, const Item *item) {
    const Function *function = tracer->function;
    const Statement *call = item->statement;
    const Entity *callee = called_entity(function->entity->module, call);
    read_operand(tracer, path, call->a);
    if (tracer->trial->put_off && syntax_holds(tracer->trial->put_off, item->at)) {
        if (path->hold != HOLD_EMPTY && path->hold != HOLD_DUE)
            set_hold(tracer, path, HOLD_DUE);
        return true;
    }
    tracer->trace->is_unsafe |= callee && callee->symbol->returns_twice;
    g_autofree Fact *arguments = g_new0(Fact, call->arguments.count);
    bool has_object = false;
    for (uint32_t i = 0; i < call->arguments.count; i++) {
        Operand argument = call_argument(function->unit, call, i);
        arguments[i] = read_operand(tracer, path, argument);
        Tie tie = subject_tie(tracer->subject, function_address(function, argument));
        if (!tie && argument.kind == OPERAND_PLACE && !arguments[i].alias &&
            subject_tie(tracer->subject, argument.place) == TIE_OWNER)
            tie = TIE_OWNER;
        if (tie == TIE_SELF || tie == TIE_OWNER) {
            pass_place(tracer, path, item, i, tie);
            if (tie == TIE_SELF || !tracer->subject->is_indirect)
                arguments[i].alias = ALIAS_CONTAINS;
        } else if (is_alias(arguments[i].alias)) {
            pass_object(tracer, path, item, i, arguments[i].alias);
            has_object |= arguments[i].alias != ALIAS_PART;
        } else if (call->target.index || !only_looks(call_role(function, call, i, RANGE_ANY))) {
            take_fresh(tracer, path, argument, arguments[i]);
        }
    }
    if (has_object && !subject_is_descriptor(tracer->subject) && !(callee && callee->body))
        alias_outputs(tracer, path, call);
    if (call->target.index) {
        Fact result = result_of(tracer, item, arguments);
        result.is_verdict = path->call == call;
        assign(tracer, path, call->target, result);
    }
    return !callee || !infer_never_returns(function->workshop->inference, callee);
}

static void run_scope(Tracer *tracer, Path *path, const Statement *statement) {
    const Subject *subject = tracer->subject;
    uint32_t local = place_at(tracer, statement->target)->local.index;
    path_set_fact(path, (Fact){RANGE_ANY, .local = local});
    if (local != subject->root.index)
        return;
    tracer->trace->is_unsafe |= path->hold == HOLD_PATCHED && subject->is_indirect;
    forget_aliases(path);
    set_hold(tracer, path,
             statement->kind == STATEMENT_DEAD ? HOLD_UNSET
             : subject->is_initialised         ? HOLD_EMPTY
                                               : HOLD_DECLARED);
}

static void run_other(Tracer *tracer, Path *path, const Statement *statement) {
    Fact a = read_operand(tracer, path, statement->a), result = {.range = RANGE_ANY};
    read_operand(tracer, path, statement->b);
    for (uint32_t i = 0; i < statement->arguments.count; i++)
        if (read_operand(tracer, path, call_argument(tracer->function->unit, statement, i)).alias)
            give(tracer, path);
    if (statement->kind == STATEMENT_OFFSET && is_alias(a.alias))
        result.alias = a.alias == ALIAS_SAME ? ALIAS_INSIDE : a.alias;
    if (statement->kind == STATEMENT_ZERO)
        result.range = range_between(0, 0);
    if (statement->target.index)
        assign(tracer, path, statement->target, result);
}

bool path_run_statement(Tracer *tracer, Path *path, const Item *item) {
    const Statement *statement = item->statement;
    switch (statement->kind) {
    case STATEMENT_CALL:
        return run_call(tracer, path, item);
    case STATEMENT_COPY:
        run_copy(tracer, path, statement);
        break;
    case STATEMENT_CONVERT:
        run_convert(tracer, path, statement);
        break;
    case STATEMENT_ADDRESS:
        run_address(tracer, path, statement);
        break;
    case STATEMENT_LIVE:
    case STATEMENT_DEAD:
        run_scope(tracer, path, statement);
        break;
    default:
        run_other(tracer, path, statement);
    }
    return true;
}

static bool assume_of_subject(Tracer *tracer, Path *path, Range range, bool is_equality) {
    const Subject *subject = tracer->subject;
    bool is_empty = path->hold == HOLD_EMPTY || path->hold == HOLD_CLEARED;
    if (is_nothing(subject, range)) {
        if (path->is_tested)
            return false;
        if (!is_empty && !(1U << path->hold & HOLDS_NO_VALUE))
            set_hold(tracer, path, HOLD_EMPTY);
    } else if (is_equality && holds_object(path)) {
        set_hold(tracer, path, HOLD_FOREIGN);
    } else if (!range_has(range, subject_is_descriptor(subject) ? -1 : 0)) {
        path->is_tested = holds_object(path);
        return !is_empty;
    }
    return true;
}

static bool assume(Tracer *tracer, Path *path, Operand operand, Operator operation, Range other) {
    Fact value = read_operand(tracer, path, operand);
    const Type *type = type_at(tracer, operand.type);
    bool wraps =
        operation > OPERATOR_NOT_EQUAL && !type->is_signed && type->size >= sizeof(int64_t);
    Range range = wraps ? RANGE_ANY : range_satisfying(operation, other);
    if (value.alias == ALIAS_SAME)
        return assume_of_subject(tracer, path, range, operation == OPERATOR_EQUAL);
    value.range = range_meet(value.range, range);
    if (value.is_verdict && path->call)
        path->verdict = range_meet(path->verdict, range);
    if (range_is_empty(value.range) || (path->call && range_is_empty(path->verdict)))
        return false;
    const Place *place = operand.kind == OPERAND_PLACE ? place_at(tracer, operand.place) : NULL;
    if (place && place->kind == PLACE_LOCAL &&
        !body_local(tracer->function->unit, tracer->function->body, place->local)->is_volatile) {
        value.local = place->local.index;
        remember(tracer, path, value);
    }
    return true;
}

/* Only constants bound a range, so that a loop cannot narrow one for ever. */
static Range constant_range(Operand operand) {
    return operand.kind == OPERAND_INTEGER ? range_between(operand.integer, operand.integer)
                                           : RANGE_ANY;
}

bool path_take_exit(Tracer *tracer, Path *path, const Block *block, uint32_t successor) {
    if (block->exit == EXIT_SWITCH && successor < block->cases.count) {
        const Case *taken = &tracer->function->unit->cases[block->cases.first + successor];
        return assume(tracer, path, block->a, OPERATOR_EQUAL,
                      taken->low <= taken->high ? range_between(taken->low, taken->high)
                                                : RANGE_ANY);
    }
    if (block->exit != EXIT_BRANCH)
        return true;
    Operator operation = successor ? operator_negated(block->operation) : block->operation;
    return assume(tracer, path, block->a, operation, constant_range(block->b)) &&
           assume(tracer, path, block->b, operator_mirrored(operation), constant_range(block->a));
}

void path_return(Tracer *tracer, Path *path) {
    tracer->trace->is_unsafe |= path->hold == HOLD_DUE ||
                                (path->hold == HOLD_PATCHED && tracer->subject->is_indirect) ||
                                path_fact(path, RESULT_LOCAL).alias == ALIAS_STALE;
}

void path_change(Tracer *tracer, Path *path) {
    tracer->trace->is_unsafe |= path->hold == HOLD_PATCHED;
    if (path->hold == HOLD_EMPTY)
        return;
    for (uint32_t i = 0; i < path->fact_count; i++)
        if (is_alias(path->facts[i].alias))
            path->facts[i].alias = ALIAS_STALE;
    path->hold = tracer->trial->clears ? HOLD_CLEARED : HOLD_PATCHED;
    path->call = NULL;
    path->is_tested = false;
}
