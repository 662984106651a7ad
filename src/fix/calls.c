/* What a call does to a path: to an object that it gets, to a place that it can reach, and with its
 * result. */
#include "fix/precedents.h"
#include "fix/releasing.h"
#include "fix/transfer.h"
#include "ownership/naming.h"

/* Stops waiting for the result of a call. */
static void settle(Tracer *tracer, Path *path) {
    if (path->call && path->hold != HOLD_OUTPUT && path_hold(tracer, path) != path->hold)
        path_set_hold(tracer, path, path_hold(tracer, path));
    path->call = NULL;
}

static void await(Path *path, const Statement *call, uint32_t argument) {
    for (uint32_t i = 0; i < path->fact_count; i++)
        path->facts[i].is_verdict = false;
    path->call = call;
    path->argument = argument;
    path->verdict = RANGE_ANY;
}

static bool is_origin(const Tracer *tracer, const Item *item) {
    return tracer->subject->origin && item->at == tracer->subject->origin;
}

/* The origin, or another call of the same function. */
static bool makes_object(const Tracer *tracer, const Item *item) {
    const Function *function = tracer->function;
    const void *callee = call_identity(function, item->statement);
    EACH_ITEM(other, function)
        if (item_is_call(other) && is_origin(tracer, other) &&
            (other == item || (callee && callee == call_identity(function, other->statement))))
            return true;
    return false;
}

/* Is what the call leaves in an output, or (-1) its result, of the subject's type and new? */
static bool makes_by_precedent(const Tracer *tracer, const Statement *call, int output) {
    const Subject *subject = tracer->subject;
    const Type *made = output < 0 ? call_result_type(tracer->function, call) : subject->type;
    Maker maker = call_maker(tracer->function, call);
    maker.output = output;
    return made->kind == subject->type->kind &&
           (output >= 0 || !subject_is_descriptor(subject) ||
            has_name_word(call_name(tracer->function, call), "open socket connect accept dup")) &&
           (subject->origin || subject->field_owns) &&
           callers_release_made(tracer->function->workshop, maker);
}

static bool is_releaser(const Tracer *tracer, const Statement *call) {
    return tracer->subject->releaser &&
           tracer->subject->releaser == call_identity(tracer->function, call);
}

/* Notes the call in one of the trace's lists, and tells whether it is taken to keep nothing. */
static bool is_harmless(const Tracer *tracer, const Statement *call, GPtrArray *list) {
    if (!g_ptr_array_find(list, call, NULL))
        g_ptr_array_add(list, (Statement *)call);
    return subject_trusts(tracer->subject, call) ||
           (tracer->subject->trusts_unknown_calls && list == tracer->trace->unknown_calls);
}

static void release(Tracer *tracer, Path *path) {
    if (path->hold != HOLD_EMPTY && path->hold != HOLD_CLEARED)
        path_set_hold(tracer, path, HOLD_RELEASED);
}

/* A record that goes as plain bytes may be copied, with the pointers in it. */
static bool passes_bytes(const Tracer *tracer, const Statement *call, uint32_t index) {
    const Unit *unit = tracer->function->unit;
    const Type *target = pointee(unit, type_at(tracer, call_argument(unit, call, index).type));
    return target && target->kind == TYPE_VOID;
}

/* Behind a pointer it is more often just passed along, as to a list or a callback. */
static bool copies_owner(const Tracer *tracer, const Statement *call, uint32_t index) {
    const Unit *unit = tracer->function->unit;
    return passes_bytes(tracer, call, index) &&
           (!tracer->subject->is_indirect ||
            (index + 1 < call->arguments.count &&
             type_at(tracer, call_argument(unit, call, index + 1).type)->kind == TYPE_INTEGER &&
             call_role(tracer->function, call, index, RANGE_ANY) != PARAMETER_WRITTEN));
}

static void pass_object(Tracer *tracer, Path *path, const Item *item, uint32_t index, Alias alias) {
    const Statement *call = item->statement;
    const Entity *callee = function_callee(tracer->function, call);
    ParameterRole role = call_role(tracer->function, call, index, RANGE_ANY);
    if (path->hold == HOLD_CLEARED && alias == ALIAS_SAME)
        tracer->trace->is_unsafe |= subject_is_descriptor(tracer->subject)
                                        ? role != PARAMETER_RELEASED
                                        : !accepts_null(tracer->function, call, index);
    settle(tracer, path);
    bool has_source =
        calls_callee(tracer->function->workshop->graph, tracer->function->entity->module, call);
    if (alias == ALIAS_CONTAINS && passes_bytes(tracer, call, index)) {
        path_give(tracer, path);
    } else if (alias == ALIAS_PART) {
        if (role != PARAMETER_UNKNOWN && !only_looks(role) &&
            !(role == PARAMETER_KEPT && is_harmless(tracer, call, tracer->trace->keeping_calls)))
            path_give(tracer, path);
    } else if (role == PARAMETER_RELEASED || is_releaser(tracer, call) ||
               (callee && !callee->body && is_named_like_destructor(callee->name) &&
                released_argument(tracer->function, call) == (int)index)) {
        release(tracer, path);
    } else if (is_origin(tracer, item) && alias == ALIAS_SAME && !call->target.index) {
        path_set_hold(tracer, path, HOLD_OWNED); /* its count is raised */
        path->is_tested = true;
    } else if (callee && strstr(callee->name, "IS_ERR") && path->hold == HOLD_OWNED) {
        await(path, call, index);
    } else if ((role == PARAMETER_UNKNOWN && !has_source) ||
               (has_source && only_looks(role) &&
                (alias == ALIAS_CONTAINS || type_is_record(tracer->subject->type)))) {
        if (!is_harmless(tracer, call, tracer->trace->unknown_calls))
            path_give(tracer, path);
    } else if (role == PARAMETER_WRITTEN && callee) {
        path->written |= UINT64_C(1) << callee->number % ZEROED_BIT;
    } else if (!only_looks(role)) {
        bool is_trusted = is_harmless(tracer, call, tracer->trace->keeping_calls);
        if (holds_object(path))
            await(path, call, index);
        else if (!is_trusted)
            path_give(tracer, path);
    }
}

/* The callee can change the subject: it has its address, or its owner. */
static void pass_place(Tracer *tracer, Path *path, const Item *item, uint32_t index, Tie tie) {
    const Subject *subject = tracer->subject;
    const Statement *call = item->statement;
    const Entity *callee = function_callee(tracer->function, call);
    ParameterRole role = call_role(tracer->function, call, index, RANGE_ANY);
    bool is_whole = tie == TIE_SELF && type_is_record(subject->type);
    settle(tracer, path);
    if (tie == TIE_OWNER &&
        (role == PARAMETER_RELEASED ||
         (subject->owner_goes && syntax_holds(subject->owner_goes, item->at)))) {
        path_set_hold(tracer, path, HOLD_UNSET);
        return;
    }
    /* What fills a record may also append to it. */
    tracer->trace->is_unsafe |= (path->hold == HOLD_PATCHED || path->hold == HOLD_MOVED) &&
                                (is_whole || !makes_object(tracer, item));
    if (is_releaser(tracer, call) || (callee && is_named_like_destructor(callee->name))) {
        path_use_subject(tracer, path);
        release(tracer, path);
    } else if (!only_looks(role) && role != PARAMETER_UNKNOWN && !subject->is_indirect &&
               !(role == PARAMETER_KEPT && subject->origin_is_sure && makes_object(tracer, item))) {
        path_set_hold(tracer, path, HOLD_GIVEN);
    } else if (((makes_object(tracer, item) ||
                 (tie == TIE_SELF && !is_whole && makes_by_precedent(tracer, call, (int)index))) &&
                !may_lend_output(tracer->function, call, index)) ||
               (tie == TIE_SELF && subject_is_error(subject))) {
        bool is_set = 1U << path->hold & (HOLDS_OBJECT | HOLDS(EMPTY)) ||
                      (path->hold == HOLD_PATCHED && subject->is_cleared);
        if (path->hold != HOLD_FOREIGN || is_whole)
            path_set_hold(tracer, path,
                          is_set || path->hold == HOLD_FOREIGN ? HOLD_OWNED : HOLD_OUTPUT);
        if (path->hold == HOLD_OUTPUT)
            await(path, call, index);
        path->written = ALL_WRITTEN;
    } else if ((is_whole || tie == TIE_OWNER) && holds_object(path) &&
               copies_owner(tracer, call, index)) {
        path_give(tracer, path);
    } else if (is_whole && holds_object(path)) {
        path_use_subject(tracer, path);
    } else if (role == PARAMETER_READ && tie == TIE_SELF) {
        path_give(tracer, path); /* to read the variable is to get a copy of the pointer */
    } else if (role != PARAMETER_READ && tie == TIE_SELF) {
        path_set_hold(tracer, path, HOLD_FOREIGN);
    } else if (role != PARAMETER_READ && 1U << path->hold & (HOLDS(EMPTY) | HOLDS_NO_VALUE)) {
        path_set_hold(tracer, path, subject->field_owns ? HOLD_INHERITED : HOLD_FOREIGN);
    }
}

/* A stream's descriptor ends with it, and `strtok` goes on in whatever it was given last. */
static bool lends_unseen(const Tracer *tracer, const char *name, const Fact *first) {
    bool is_descriptor = g_str_has_prefix(name, "fileno") || g_str_equal(name, "dirfd");
    return first && (is_descriptor ? is_alias(first->alias)
                                   : tracer->is_tokenised && g_str_equal(name, "strtok") &&
                                         range_is(first->range, 0));
}

/* As `realpath` does, a library's function may allocate only when it is given no place to fill. */
static bool allocates_for_null(const Tracer *tracer, const Item *item, const Fact *arguments) {
    const Statement *call = item->statement;
    const Entity *callee = function_callee(tracer->function, call);
    for (uint32_t i = 0; callee && !callee->body && i < call->arguments.count; i++)
        if (is_origin(tracer, item) && range_is(arguments[i].range, 0) &&
            type_at(tracer, call_argument(tracer->function->unit, call, i).type)->kind ==
                TYPE_POINTER)
            return true;
    return false;
}

static Fact result_of(const Tracer *tracer, const Path *path, const Item *item,
                      const Fact *arguments) {
    const Statement *call = item->statement;
    const Entity *callee = function_callee(tracer->function, call);
    bool is_untyped = call_is_untyped(tracer->function, call);
    ResultContract contract = call_result(tracer->function, call);
    if (contract.role == RESULT_OWNED ||
        (tracer->subject->origin_is_sure && makes_object(tracer, item) &&
         !may_return_literal(tracer->function, call)) ||
        (contract.role == RESULT_UNKNOWN && allocates_for_null(tracer, item, arguments)))
        return (Fact){RANGE_ANY, .alias = ALIAS_FRESH, .is_raw = is_untyped,
                      .is_zeroed = is_untyped && is_zeroing(call_name(tracer->function, call))};
    Fact result = {.range = RANGE_ANY};
    if (callee && !callee->body &&
        lends_unseen(tracer, callee->name, call->arguments.count ? arguments : NULL))
        result.alias = path->hold == HOLD_PATCHED ? ALIAS_STALE : ALIAS_INSIDE;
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
    /* What its callers release may also be the argument that it hands back. */
    if (!result.alias && contract.role == RESULT_UNKNOWN && !is_untyped &&
        makes_by_precedent(tracer, call, -1) && !may_return_literal(tracer->function, call))
        result.alias = ALIAS_FRESH;
    return result;
}

/* Nothing that is read from one points into it. */
static bool is_stream(const Subject *subject) {
    return subject_is_descriptor(subject) ||
           points_to(subject->type_unit, subject->type, "_IO_FILE");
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
        if ((type->kind == TYPE_POINTER && !points_to(tracer->function->unit, type, "addrinfo")) ||
            (type_is_record(type) && !type->is_from_system))
            path_assign(tracer, path, lent, (Fact){RANGE_ANY, .alias = ALIAS_INSIDE});
    }
}

/* `memset(&place, 0, sizeof place)`, or the same of the record that has the subject. */
static bool run_zeroing(Tracer *tracer, Path *path, const Statement *call) {
    const Unit *unit = tracer->function->unit;
    uint32_t count = call->arguments.count;
    const char *name = call_name(tracer->function, call);
    if (!(count == 2 && has_name_word(name, "bzero")) &&
        !(count == 3 && has_name_word(name, "memset") &&
          range_is(path_read(tracer, path, call_argument(unit, call, 1)).range, 0)))
        return false;
    Operand first = call_argument(unit, call, 0), size = call_argument(unit, call, count - 1);
    PlaceId lent = function_address(tracer->function, first);
    Tie tie = subject_tie(tracer->subject, lent);
    if (call->target.index || (tie != TIE_SELF && tie != TIE_OWNER) ||
        size.kind != OPERAND_INTEGER ||
        (uint64_t)size.integer != type_at(tracer, place_at(tracer, lent)->type)->size)
        return false;
    path_assign(tracer, path, lent, (Fact){.range = range_between(0, 0)});
    return true;
}

bool path_run_call(Tracer *tracer, Path *path, const Item *item) {
    const Function *function = tracer->function;
    const Statement *call = item->statement;
    const Entity *callee = function_callee(function, call);
    path_read(tracer, path, call->a);
    if (tracer->trial->put_off && syntax_holds(tracer->trial->put_off, item->at)) {
        if (path->hold != HOLD_EMPTY && path->hold != HOLD_DUE)
            path_set_hold(tracer, path, HOLD_DUE);
        return true;
    }
    if (run_zeroing(tracer, path, call))
        return true;
    tracer->trace->is_unsafe |= callee && callee->symbol->returns_twice;
    g_autofree Fact *arguments = g_new0(Fact, call->arguments.count);
    bool has_object = false;
    for (uint32_t i = 0; i < call->arguments.count; i++) {
        Operand argument = call_argument(function->unit, call, i);
        arguments[i] = path_read(tracer, path, argument);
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
            path_take_fresh(tracer, path, argument, arguments[i]);
        }
    }
    if (has_object && callee && g_str_equal(callee->name, "strtok"))
        tracer->is_tokenised = true;
    if (has_object && !is_stream(tracer->subject) && !(callee && callee->body))
        alias_outputs(tracer, path, call);
    if (call->target.index) {
        Fact result = result_of(tracer, path, item, arguments);
        result.is_verdict = path->call == call;
        path_assign(tracer, path, call->target, result);
    }
    bool returns = !callee || !infer_never_returns(function->workshop->inference, callee);
    /* It may be `assert(p)` that stops the program. */
    tracer->trace->is_unsafe |= !returns && path->hold == HOLD_CLEARED && path->was_found_empty;
    return returns;
}
