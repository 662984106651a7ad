/* What assignments and branches do to a path. */
#include "fix/transfer.h"

void path_set_hold(Tracer *tracer, Path *path, Hold hold) {
    tracer->trace->is_unsafe |= path->hold == HOLD_DUE && hold != HOLD_EMPTY;
    path->hold = hold;
    path->call = NULL;
    path->is_tested = false;
}

void path_give(Tracer *tracer, Path *path) {
    if (holds_object(path) || path->hold == HOLD_DUE)
        path_set_hold(tracer, path, HOLD_GIVEN);
}

static void remember(Tracer *tracer, Path *path, Fact fact) {
    if (tracer->function->flow.is_addressed[fact.local])
        fact = (Fact){RANGE_ANY, fact.local, .alias = is_alias(fact.alias) ? fact.alias : 0};
    tracer->trace->is_unsafe |= !path_set_fact(path, fact);
}

void path_use_subject(Tracer *tracer, Path *path) {
    tracer->trace->is_unsafe |= path->hold == HOLD_PATCHED || path->hold == HOLD_MOVED;
    tracer->trace->reads_unset |=
        1U << path->hold & HOLDS_NO_VALUE || (path->hold == HOLD_OUTPUT && path->verdict.high < 0);
    if (path->hold != HOLD_OUTPUT)
        return;
    g_array_append_val(tracer->reliances, ((Reliance){path->call, path->verdict}));
    path_set_hold(tracer, path, HOLD_OWNED);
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
        path_use_subject(tracer, path);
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

Fact path_read(Tracer *tracer, Path *path, Operand operand) {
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
        path_use_subject(tracer, path);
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

static void release_for_renewal(Tracer *tracer, Path *path, Fact value) {
    Hold hold = path_hold(tracer, path);
    bool is_complete = tracer->subject->is_shallow || hold == HOLD_EMPTY ||
                       (path->written == ALL_WRITTEN && !path->lent);
    tracer->trace->is_unsafe |=
        value.alias != ALIAS_FRESH || !is_complete || !(1U << hold & (HOLDS_OBJECT | HOLDS(EMPTY)));
    path_change(tracer, path);
}

static void assign_subject(Tracer *tracer, Path *path, Fact value) {
    if (tracer->is_renewing)
        release_for_renewal(tracer, path, value);
    if (value.alias == ALIAS_SAME)
        return;
    forget_aliases(path);
    bool is_whole = type_is_record(tracer->subject->type);
    path_set_hold(tracer, path,
                  is_nothing(tracer->subject, value.range) ? (is_whole ? HOLD_OWNED : HOLD_EMPTY)
                  : value.alias == ALIAS_FRESH             ? HOLD_OWNED
                                                           : HOLD_FOREIGN);
    path->lent = 0;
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
    path_set_hold(tracer, path, hold);
    path->written = ALL_WRITTEN;
}

static bool may_release_field(const Tracer *tracer, PlaceId field) {
    const Function *function = tracer->function;
    const Member *member = place_member(function->entity->module, field);
    const Entity *destructor = tracer->subject->destructor;
    Rows places = destructor && destructor->body ? destructor->body->places : (Rows){0};
    for (uint32_t i = places.first; i < places.first + places.count; i++)
        if (place_member(destructor->module, (PlaceId){i}) == member)
            return true;
    return member && infer_member_owns(function->workshop->inference, member);
}

void path_assign(Tracer *tracer, Path *path, PlaceId target, Fact value) {
    const Place *place = place_at(tracer, target);
    const Place *root = place_variable(tracer->function->unit, target);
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
        uint64_t bit = UINT64_C(1) << place->field.index % ZEROED_BIT;
        bool is_lent = type_at(tracer, place->type)->kind == TYPE_POINTER && !value.alias &&
                       !range_is(value.range, 0);
        path->written |= bit;
        path->lent =
            is_lent && may_release_field(tracer, target) ? path->lent | bit : path->lent & ~bit;
    } else if (is_alias(value.alias) && root && !around) {
        remember(tracer, path, (Fact){RANGE_ANY, root->local.index, .alias = ALIAS_CONTAINS});
    } else if (is_alias(value.alias) && (!around || (around == ALIAS_CONTAINS && !root))) {
        path_give(tracer, path);
    }
}

const Place *path_take_fresh(Tracer *tracer, Path *path, Operand operand, Fact value) {
    if (value.alias != ALIAS_FRESH)
        return NULL;
    const Place *holder = place_at(tracer, operand.place);
    remember(tracer, path,
             (Fact){value.range, holder->local.index, .is_verdict = value.is_verdict});
    return holder;
}

static void run_copy(Tracer *tracer, Path *path, const Statement *statement) {
    Fact value = path_read(tracer, path, statement->a);
    const Place *holder = path_take_fresh(tracer, path, statement->a, value);
    bool is_subject = subject_tie(tracer->subject, statement->target) == TIE_SELF;
    if (holder && !is_subject && function_spelling(tracer->function, statement->a.place))
        value.alias = ALIAS_NONE;
    path_assign(tracer, path, statement->target, value);
    if (holder && is_subject)
        remember(tracer, path, (Fact){RANGE_ANY, holder->local.index, .alias = ALIAS_SAME});
}

static void run_convert(Tracer *tracer, Path *path, const Statement *statement) {
    Fact value = path_read(tracer, path, statement->a);
    const Type *from = type_at(tracer, statement->a.type);
    const Type *to = type_at(tracer, place_at(tracer, statement->target)->type);
    if (from->kind != to->kind && is_alias(value.alias))
        path_give(tracer, path);
    bool keeps_sign = from->kind == to->kind && to->is_signed && to->size >= sizeof(int);
    path_assign(tracer, path, statement->target, keeps_sign ? value : (Fact){.range = RANGE_ANY});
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
    path_assign(tracer, path, statement->target,
                (Fact){RANGE_NOT_ZERO, .alias = alias == ALIAS_SAME ? ALIAS_INSIDE : alias});
}

static void run_scope(Tracer *tracer, Path *path, const Statement *statement) {
    const Subject *subject = tracer->subject;
    uint32_t local = place_at(tracer, statement->target)->local.index;
    path_set_fact(path, (Fact){RANGE_ANY, .local = local});
    if (local != subject->root.index)
        return;
    tracer->trace->is_unsafe |= path->hold == HOLD_PATCHED && subject->is_indirect;
    forget_aliases(path);
    path_set_hold(tracer, path,
                  statement->kind == STATEMENT_DEAD ? HOLD_UNSET
                  : subject->is_initialised         ? HOLD_EMPTY
                                                    : HOLD_DECLARED);
}

static void run_other(Tracer *tracer, Path *path, const Statement *statement) {
    Fact a = path_read(tracer, path, statement->a), result = {.range = RANGE_ANY};
    path_read(tracer, path, statement->b);
    for (uint32_t i = 0; i < statement->arguments.count; i++)
        if (path_read(tracer, path, call_argument(tracer->function->unit, statement, i)).alias)
            path_give(tracer, path);
    if (statement->kind == STATEMENT_OFFSET && is_alias(a.alias))
        result.alias = a.alias == ALIAS_SAME ? ALIAS_INSIDE : a.alias;
    if (statement->kind == STATEMENT_ZERO)
        result.range = range_between(0, 0);
    if (statement->target.index)
        path_assign(tracer, path, statement->target, result);
}

bool path_run_statement(Tracer *tracer, Path *path, const Item *item) {
    const Statement *statement = item->statement;
    tracer->is_renewing = statement == tracer->trial->renewal;
    switch (statement->kind) {
    case STATEMENT_CALL:
        return path_run_call(tracer, path, item);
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
        path->was_found_empty = true;
        if (path->is_tested)
            return false;
        if (!is_empty && !(1U << path->hold & HOLDS_NO_VALUE))
            path_set_hold(tracer, path, HOLD_EMPTY);
    } else if (is_equality && holds_object(path)) {
        path_set_hold(tracer, path, HOLD_FOREIGN);
    } else if (!range_has(range, subject_is_descriptor(subject) ? -1 : 0)) {
        path->is_tested = holds_object(path);
        return !is_empty;
    }
    return true;
}

static bool assume(Tracer *tracer, Path *path, Operand operand, Operator operation, Range other) {
    Fact value = path_read(tracer, path, operand);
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
    path->was_found_empty = false;
    Operator operation = successor ? operator_negated(block->operation) : block->operation;
    return assume(tracer, path, block->a, operation, constant_range(block->b)) &&
           assume(tracer, path, block->b, operator_mirrored(operation), constant_range(block->a));
}

void path_return(Tracer *tracer, Path *path) {
    tracer->trace->is_unsafe |= path->hold == HOLD_DUE ||
                                (path->hold == HOLD_PATCHED && tracer->subject->is_indirect) ||
                                path_fact(path, RESULT_LOCAL).alias == ALIAS_STALE;
}

void path_move(Tracer *tracer, Path *path) {
    forget_aliases(path);
    path_set_hold(tracer, path, HOLD_MOVED);
}

void path_change(Tracer *tracer, Path *path) {
    tracer->trace->is_unsafe |= path->hold == HOLD_PATCHED;
    if (path->hold == HOLD_EMPTY || path->hold == HOLD_MOVED)
        return;
    for (uint32_t i = 0; i < path->fact_count; i++)
        if (is_alias(path->facts[i].alias))
            path->facts[i].alias = ALIAS_STALE;
    path->hold = tracer->trial->clears              ? HOLD_CLEARED
                 : tracer->subject->goes_with_owner ? HOLD_UNSET
                                                    : HOLD_PATCHED;
    path->call = NULL;
    path->is_tested = false;
}
