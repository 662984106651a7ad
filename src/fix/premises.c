/* Takes from a finding what a trace could not tell by itself. */
#include "fix/premises.h"

#include "fix/drafts.h"
#include "fix/holders.h"
#include "fix/keeping.h"
#include "fix/makers.h"
#include "fix/precedents.h"
#include "ownership/naming.h"

enum { MOST_DOUBTED_CALLS = 32 };

static bool reaches_each_exit(const Trace *trace, const Function *function,
                              const Finding *finding) {
    for (uint32_t i = 0; i < finding_exit_count(finding); i++) {
        Position at = position_in(function, finding_exit_at(finding, i)->where);
        if (!(trace_reaching(trace, function, at).holds & HOLDS_OBJECT))
            return false;
    }
    return true;
}

/* Does the function itself release the object where this call alone would have kept it? */
static bool is_released_after(const Subject *subject, const Statement *call, const Trace *trusting,
                              const Trace *doubting) {
    const Function *function = subject->function;
    EACH_ITEM(item, function) {
        uint32_t index = item - function->items;
        if (subject_is_released_by(subject, item) &&
            trace_before(doubting, function, index).holds &
                ~trace_before(trusting, function, index).holds & HOLDS(GIVEN) &&
            (!call->target.index || follows_on_success(function, call, item->at)))
            return true;
    }
    return false;
}

/* A store that inference has seen is not outweighed: that caller may end the store's life first. */
static bool is_released_after_elsewhere(const Subject *subject, const Statement *call) {
    const Function *function = subject->function;
    const Entity *callee = function_callee(function, call);
    uint32_t count = 0;
    for (uint32_t i = 0; i < call->arguments.count; i++) {
        Operand argument = call_argument(function->unit, call, i);
        if (argument.kind != OPERAND_PLACE || subject_tie(subject, argument.place) != TIE_SELF)
            continue;
        if (!callee ||
            infer_parameter_role(function->workshop->inference, callee, i) > PARAMETER_WRITTEN ||
            !caller_releases_argument(function->workshop, callee, i))
            return false;
        count++;
    }
    return count && !subject_is_descriptor(subject);
}

void subject_trust_calls(Subject *subject, const Finding *finding) {
    g_auto(Trace) first = trace_subject(subject, NULL);
    GPtrArray *calls = first.unknown_calls;
    guint unknown_count = calls->len;
    g_ptr_array_extend(calls, first.keeping_calls, NULL, NULL);
    guint count = calls->len;
    if (!count || count > MOST_DOUBTED_CALLS)
        return;
    const Statement **trusted = POOL_NEW(subject->function->pool, const Statement *, count + 1);
    g_ptr_array_add(calls, NULL);
    subject->harmless = (const Statement **)calls->pdata;
    g_auto(Trace) trusting = trace_subject(subject, NULL);
    bool is_reached = reaches_each_exit(&trusting, subject->function, finding);
    subject->harmless++;
    for (guint i = 0, found = 0; is_reached && i < count; i++) {
        /* Each in turn stands first, where it is not seen. */
        const Statement *call = calls->pdata[i];
        calls->pdata[i] = calls->pdata[0];
        calls->pdata[0] = (Statement *)call;
        g_auto(Trace) doubting = trace_subject(subject, NULL);
        if ((i < unknown_count && !reaches_each_exit(&doubting, subject->function, finding)) ||
            is_released_after(subject, call, &trusting, &doubting) ||
            is_released_after_elsewhere(subject, call))
            trusted[found++] = call;
    }
    subject->harmless = trusted;
}

/* A function that sets a field may also be what initialises it. */
static bool callers_set_field(const Subject *subject, int depth) {
    const Function *function = subject->function;
    const char *rest = subject->spelling + strlen(subject->root_name);
    uint32_t parameter = subject->root.index - FIRST_PARAMETER;
    const Routine *routine = function->workshop->graph->by_entity[function->entity->number];
    if (!depth || parameter >= function->body->parameter_count || !g_str_has_prefix(rest, "->"))
        return true;
    for (uint32_t i = 0; i < routine->caller_count; i++) {
        const Function *caller = function_of(function->workshop, routine->callers[i]->function);
        for (uint32_t j = 0; caller && j < caller->item_count; j++) {
            const Statement *call = caller->items[j].statement;
            if (!call || function_callee(caller, call) != function->entity ||
                parameter >= call->arguments.count)
                continue;
            const char *record = function_spelling(caller, argument_place(caller, call, parameter));
            bool is_lent =
                function_address(caller, call_argument(caller->unit, call, parameter)).index;
            Subject field;
            if (!record || !subject_find(&field, caller,
                                         pool_format(caller->pool, "%s%s%s", record,
                                                     is_lent ? "." : "->", rest + 2),
                                         caller->items[j].at))
                continue;
            g_auto(Trace) trace = trace_subject(&field, NULL);
            uint32_t holds = trace_before(&trace, caller, j).holds;
            if (holds & (HOLDS_NO_VALUE | HOLDS(RELEASED)) ||
                (holds & HOLDS(INHERITED) && !callers_set_field(&field, depth - 1)))
                return false;
        }
    }
    return true;
}

/* Has the variable been stored somewhere when this `return` gives it back? Calls of unknown effect
 * are taken to keep nothing. */
static bool is_returned_kept(const Function *maker, const Item *item) {
    const Statement *copy = item->statement;
    Subject made;
    if (!function_hands_over(maker, copy, -1) || copy->kind != STATEMENT_COPY ||
        copy->a.kind != OPERAND_PLACE ||
        !subject_find(&made, maker, function_spelling(maker, copy->a.place), item->at))
        return false;
    made.is_shallow = made.trusts_unknown_calls = true;
    g_auto(Trace) trace = trace_subject(&made, NULL);
    return trace_before(&trace, maker, item - maker->items).holds & HOLDS(GIVEN);
}

bool function_keeps_result(const Function *caller, const Statement *call) {
    const Function *maker = function_of(caller->workshop, function_callee(caller, call));
    if (!maker || !maker->syntax.body || function_result_type(maker->entity)->kind != TYPE_POINTER)
        return false;
    EACH_ITEM(item, maker)
        if (is_returned_kept(maker, item))
            return true;
    return false;
}

/* A destructor for it on another path shows that the object is the caller's all the same. */
static bool maker_keeps(const Subject *subject) {
    const Function *function = subject->function;
    bool keeps = false;
    EACH_ITEM(item, function) {
        if (subject_is_released_by(subject, item) &&
            !is_shallow_release(function, item->statement,
                                released_argument(function, item->statement)))
            return false;
        keeps |= item_is_call(item) && item->at == subject->origin &&
                 function_keeps_result(function, item->statement);
    }
    return keeps;
}

/* `/dev/null` is often opened only to take up the number of a standard stream. */
static bool is_placeholder(const Subject *subject) {
    const Function *function = subject->function;
    bool is_null_device = false;
    EACH_ITEM(item, function) {
        if (subject_is_released_by(subject, item))
            return false;
        Operand path =
            item_is_call(item) && item->at == subject->origin && item->statement->arguments.count
                ? call_argument(function->unit, item->statement, 0)
                : (Operand){0};
        is_null_device |= path.kind == OPERAND_STRING &&
                          g_str_equal(unit_string(function->unit, path.string), "/dev/null");
    }
    return is_null_device && subject_is_descriptor(subject);
}

/* A function that closes its caller's descriptor and opens another gets the same number, which the
 * caller goes on to close. */
static bool is_reopened_for_caller(const Subject *subject) {
    const Function *function = subject->function;
    if (!subject_is_descriptor(subject) || subject->is_indirect ||
        subject->root.index > function->body->parameter_count)
        return false;
    EACH_ITEM(item, function)
        if (item->at < subject->origin && subject_is_released_by(subject, item))
            return true;
    return false;
}

/* Does it release a record of the subject's type? */
static bool releases_such(const Subject *subject, const Function *callback) {
    const Type *ours = pointee(subject->type_unit, subject->type);
    EACH_ITEM(item, callback) {
        int index = item_is_call(item) ? released_argument(callback, item->statement) : -1;
        PlaceId place = index < 0 ? (PlaceId){0} : argument_place(callback, item->statement, index);
        if (place.index && unit_place(callback->unit, place)->kind == PLACE_LOCAL &&
            is_same_record(
                subject->type_unit, ours, callback->unit,
                pointee(callback->unit,
                        unit_type(callback->unit, unit_place(callback->unit, place)->type))))
            return true;
    }
    return false;
}

static bool goes_with_callback(const Subject *subject, const Item *item) {
    const Function *function = subject->function;
    bool has_object = item->at == subject->origin, releases = false;
    for (uint32_t i = 0; item_is_call(item) && i < item->statement->arguments.count; i++) {
        Operand argument = call_argument(function->unit, item->statement, i);
        const Function *callback =
            argument.kind == OPERAND_SYMBOL
                ? function_of(function->workshop,
                              function->entity->module->entities[argument.symbol.index])
                : NULL;
        has_object |=
            subject_tie(subject, argument_place(function, item->statement, i)) == TIE_SELF;
        releases |= callback && releases_such(subject, callback);
    }
    return has_object && releases;
}

bool subject_is_left_to_callback(const Subject *subject, Position loss) {
    const Function *function = subject->function;
    bool is_left = false;
    EACH_ITEM(item, function) {
        if (subject_is_released_by(subject, item))
            return false;
        if (!goes_with_callback(subject, item))
            continue;
        g_autofree bool *follows = function_reach(function, item, NULL);
        for (uint32_t i = 0; i < function->item_count; i++)
            is_left |= follows[i] && function->items[i].at == loss;
    }
    return is_left;
}

/* Does it close a descriptor, itself or by a function that it calls? */
static bool closes_descriptor(const Workshop *workshop, const Entity *entity, int depth) {
    if (!entity->body)
        return parameter_type(entity, 0) && parameter_type(entity, 0)->kind == TYPE_INTEGER &&
               infer_parameter_role(workshop->inference, entity, 0) == PARAMETER_RELEASED;
    const Unit *unit = entity->module->unit;
    Rows rows = body_statements(unit, entity->body);
    for (uint32_t i = rows.first; depth && i < rows.first + rows.count; i++) {
        const Entity *callee = called_entity(entity->module, &unit->statements[i]);
        if (callee && closes_descriptor(workshop, callee, depth - 1))
            return true;
    }
    return false;
}

/* Is the position within the `if` that holds the origin, or that stands right after it? */
static bool is_on_failure(const Subject *subject, Position at) {
    const Syntax *test = syntax_at(&subject->function->syntax, subject->origin);
    if (test && test->kind == SYNTAX_SIMPLE && !syntax_is_unbraced(test))
        test = test->next;
    if (!test || test->kind != SYNTAX_IF || !syntax_holds(test->child, at))
        return false;
    /* Where the code uses the object, the call has succeeded. */
    return !tokens_mention(test->child->first, test->child->last, subject->root_name);
}

bool subject_may_be_half_open(const Subject *subject, Position at) {
    enum { DEEPEST = 3 };
    return subject->destructor && subject->destructor->body && !subject_is_descriptor(subject) &&
           maker_of(subject).output >= 0 && is_on_failure(subject, at) &&
           closes_descriptor(subject->function->workshop, subject->destructor, DEEPEST);
}

/* The IR has `rows[0]` for `rows[FIRST_ROW]`, and a patch must not bring in the number. */
static bool is_written_so(const Function *function, const char *spelling) {
    const Syntax *body = function->syntax.body;
    return !g_regex_match_simple("\\[\\d", spelling, G_REGEX_RAW, 0) ||
           g_strstr_len(body->first->text, body->last->text - body->first->text, spelling);
}

/* `conn->session = NULL;` says that the object has gone its own way, as to a callback. */
static bool is_let_go(const Subject *subject, Position at) {
    EACH_ITEM(item, subject->function)
        if (item->at == at && item->statement && item->statement->kind == STATEMENT_COPY &&
            item->statement->a.kind == OPERAND_INTEGER &&
            subject_tie(subject, item->statement->target) == TIE_SELF)
            return true;
    return false;
}

/* Does the variable get a new object, and not one that a caller or a container has had? */
static bool is_root_made_here(const Subject *subject) {
    const Function *function = subject->function;
    EACH_ITEM(item, function) {
        PlaceId target = item->statement ? item->statement->target : (PlaceId){0};
        const Place *place = target.index ? unit_place(function->unit, target) : NULL;
        if (place && place->kind == PLACE_LOCAL && place->local.index == subject->root.index &&
            item->statement->kind == STATEMENT_COPY) {
            const Statement *source = function_source(function, item);
            if (source->kind != STATEMENT_CALL && source->a.kind == OPERAND_PLACE)
                return false;
        }
    }
    return subject->root.index > function->body->parameter_count;
}

/* May a patch release what the field or global holds before the function gives it anything? */
static void judge_old_value(Subject *subject, Position loss) {
    const Function *function = subject->function;
    subject->usual_maker = sole_holder_maker(subject);
    bool is_made_here = subject->owner_goes && is_root_made_here(subject);
    subject_set_owning(subject,
                       (subject->usual_maker.identity || (is_made_here && subject->field_owns)) &&
                           !is_let_go(subject, loss));
    if (subject->at_entry == HOLD_INHERITED && subject->root.index && !subject->owner_goes &&
        (is_named_like_initialiser(function->entity->name) || !callers_set_field(subject, 3)))
        subject->at_entry = HOLD_UNSET;
}

/* A destructor with a result may decline, and leave the object to its caller. */
static bool may_refuse(const Subject *subject) {
    const Entity *entity = subject->function->entity;
    const Type *target = pointee(subject->type_unit, subject->type);
    return target && type_is_record(target) && has_release_word(entity->name) &&
           function_result_type(entity)->kind != TYPE_VOID;
}

bool subject_of_leak(Subject *subject, const Function *function, const Finding *finding,
                     const char *spelling) {
    Position where = position_in(function, finding->where);
    if (!subject_find(subject, function, spelling, where) || !is_written_so(function, spelling))
        return false;
    subject->origin = position_in(function, finding->origin);
    if (finding->remedy.kind == REMEDY_RELEASE_AT_EXIT &&
        (maker_keeps(subject) || is_placeholder(subject) || is_reopened_for_caller(subject)))
        return false;
    /* Where a parameter is given up on other paths, the origin is the function's head. */
    if (finding->remedy.kind == REMEDY_RELEASE_AT_EXIT && subject->root.index &&
        subject->root.index <= function->body->parameter_count && !subject->is_indirect &&
        subject->origin && subject->origin < function->syntax.body->first->at &&
        !may_refuse(subject))
        subject->at_entry = HOLD_INHERITED;
    const Syntax *statement = syntax_at(&function->syntax, where);
    const Statement *call = function_first(function, statement, STATEMENT_CALL);
    if (finding->remedy.kind == REMEDY_RELEASE_BEFORE && call &&
        released_argument(function, call) >= 0 && function_is_plain(function, statement))
        subject->owner_goes = statement;
    if (subject->is_indirect)
        judge_old_value(subject, where);
    return true;
}
