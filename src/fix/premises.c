/* Takes from a finding what a trace could not tell by itself. */
#include "fix/premises.h"

#include "fix/drafts.h"
#include "fix/releasers.h"
#include "ownership/naming.h"

enum { MOST_UNKNOWN_CALLS = 24 };

static bool reaches_each_exit(const Subject *subject, const Finding *finding) {
    g_auto(Trace) trace = trace_subject(subject, NULL);
    for (uint32_t i = 0; i < finding_exit_count(finding); i++) {
        Position at = position_in(subject->function, finding_exit_at(finding, i)->where);
        if (!(trace_reaching(&trace, subject->function, at).holds & HOLDS_OBJECT))
            return false;
    }
    return true;
}

void subject_trust_calls(Subject *subject, const Finding *finding) {
    g_auto(Trace) trace = trace_subject(subject, NULL);
    guint count = trace.unknown_calls->len;
    if (!count || count > MOST_UNKNOWN_CALLS)
        return;
    Pool *pool = subject->function->pool;
    const Statement **needed = POOL_NEW(pool, const Statement *, count + 1);
    subject->harmless = POOL_NEW(pool, const Statement *, count + 1);
    for (guint i = 0; i < count; i++)
        subject->harmless[i] = trace.unknown_calls->pdata[i];
    bool is_reached = reaches_each_exit(subject, finding);
    for (guint left_out = 0, found = 0; is_reached && left_out < count; left_out++) {
        for (guint i = 0; i < count; i++)
            subject->harmless[i] =
                i + 1 < count ? trace.unknown_calls->pdata[i + (i >= left_out)] : NULL;
        if (!reaches_each_exit(subject, finding))
            needed[found++] = trace.unknown_calls->pdata[left_out];
    }
    subject->harmless = needed;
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
            if (!call || called_entity(caller->entity->module, call) != function->entity ||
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
    if (!copy || copy->kind != STATEMENT_COPY || copy->a.kind != OPERAND_PLACE)
        return false;
    const Place *target = unit_place(maker->unit, copy->target);
    if (target->kind != PLACE_LOCAL || target->local.index != RESULT_LOCAL ||
        !subject_find(&made, maker, function_spelling(maker, copy->a.place), item->at))
        return false;
    made.is_shallow = true;
    g_auto(Trace) first = trace_subject(&made, NULL);
    g_ptr_array_add(first.unknown_calls, NULL);
    made.harmless = (const Statement **)first.unknown_calls->pdata;
    g_auto(Trace) trace = trace_subject(&made, NULL);
    return trace_before(&trace, maker, item - maker->items).holds & HOLDS(GIVEN);
}

/* A constructor that also registers its object may not have made it the caller's. */
static bool maker_keeps(const Subject *subject) {
    const Function *function = subject->function;
    for (const Item *call = function->items; call < function->items + function->item_count;
         call++) {
        const Function *maker =
            item_is_call(call) && call->at == subject->origin
                ? function_of(function->workshop,
                              called_entity(function->entity->module, call->statement))
                : NULL;
        for (uint32_t i = 0; maker && maker->syntax.body && i < maker->item_count; i++)
            if (function_result_type(maker->entity)->kind == TYPE_POINTER &&
                is_returned_kept(maker, &maker->items[i]))
                return true;
    }
    return false;
}

/* The IR has `rows[0]` for `rows[FIRST_ROW]`, and a patch must not bring in the number. */
static bool is_written_so(const Function *function, const char *spelling) {
    const Syntax *body = function->syntax.body;
    return !g_regex_match_simple("\\[\\d", spelling, G_REGEX_RAW, 0) ||
           g_strstr_len(body->first->text, body->last->text - body->first->text, spelling);
}

bool subject_of_leak(Subject *subject, const Function *function, const Finding *finding,
                     const char *spelling) {
    Position where = position_in(function, finding->where);
    if (!subject_find(subject, function, spelling, where) || !is_written_so(function, spelling))
        return false;
    subject->origin = position_in(function, finding->origin);
    if (finding->remedy.kind == REMEDY_RELEASE_AT_EXIT && maker_keeps(subject))
        return false;
    /* Where a parameter is given up on other paths, the origin is the function's head. */
    if (finding->remedy.kind == REMEDY_RELEASE_AT_EXIT && subject->root.index &&
        subject->root.index <= function->body->parameter_count && !subject->is_indirect &&
        subject->origin && subject->origin < function->syntax.body->first->at)
        subject->at_entry = HOLD_INHERITED;
    const Syntax *statement = syntax_at(&function->syntax, where);
    const Statement *call = function_first(function, statement, STATEMENT_CALL);
    if (finding->remedy.kind == REMEDY_RELEASE_BEFORE && call &&
        released_argument(function, call) >= 0 && function_is_plain(function, statement))
        subject->owner_goes = statement;
    if (subject->at_entry == HOLD_INHERITED && subject->is_indirect && !subject->owner_goes &&
        (is_named_like_initialiser(function->entity->name) || !callers_set_field(subject, 3)))
        subject->at_entry = HOLD_UNSET;
    return true;
}
