#include "infer/checks/timers.h"

#include "infer/domain/names.h"
#include "infer/story/unconfirmed.h"
#include "ownership/rules.h"
#include "ownership/table.h"

enum { DEEPEST_CALLEE = 3, DEEPEST_CALLER = 3 };

typedef struct {
    const Knowledge *knowledge;
    const Routine *setter, *callback;
    const Statement *call;
    const Member *number;
} Timer;

static bool is_number(const Text *text, const Operand *value, const Member *number) {
    return value->kind == OPERAND_PLACE && place_member(text->module, value->place) == number;
}

/* A callback that is running needs no cancelling, and one that sets the number none yet. */
static bool knows_of(const Timer *timer, const Routine *routine, int depth) {
    if (routine == timer->callback)
        return true;
    const Text *text = &timer->knowledge->effect_table->texts[routine->number];
    for (const Statement *statement = text->first; routine->function && statement < text->end;
         statement++) {
        if (is_number(text, &statement->a, timer->number))
            return true;
        for (uint32_t i = 0; statement->kind == STATEMENT_CALL && i < statement->arguments.count;
             i++)
            if (is_number(text, text_argument(text, statement, i), timer->number))
                return true;
    }
    for (uint32_t i = 0; depth && i < routine->callee_count; i++)
        if (routine->callees[i] != timer->callback &&
            knows_of(timer, routine->callees[i], depth - 1))
            return true;
    return false;
}

/* Is there a way into the function on which nobody has dealt with the timer? */
static bool is_reached_unawares(const Timer *timer, const Routine *routine, int depth) {
    if (routine == timer->setter || knows_of(timer, routine, DEEPEST_CALLEE))
        return false;
    if (!depth || !routine->caller_count)
        return true;
    for (uint32_t i = 0; i < routine->caller_count; i++)
        if (is_reached_unawares(timer, routine->callers[i], depth - 1))
            return true;
    return false;
}

static bool calls(const Routine *caller, const Routine *callee, int depth) {
    for (uint32_t i = 0; depth && caller->function && i < caller->callee_count; i++)
        if (calls(caller->callees[i], callee, depth - 1))
            return true;
    return caller == callee;
}

static bool may_keep(const Knowledge *knowledge, const Entity *callee, uint32_t index) {
    const Model *model = knowledge->model_of[callee->number];
    return model
               ? model_action(model, index).kind == ACTION_KEEP
               : knowledge->effect_table->of_entity[callee->number].may_keep & parameter_bit(index);
}

/* The call takes one callback, then the record, and nothing else that could put an end to it:
 * neither a function that releases the data, nor an object of the program's that it is registered
 * with. */
static bool read_timer(Timer *timer, const Text *text, uint32_t record) {
    const Entity *callee = called_entity(text->module, timer->call);
    bool is_kept = false;
    for (uint32_t i = 0; callee && i < timer->call->arguments.count; i++) {
        const Operand *value = text_argument(text, timer->call, i);
        const Type *target = text_pointee(text, value->type);
        if (value->kind == OPERAND_SYMBOL) {
            if (timer->callback)
                return false;
            timer->callback = timer->knowledge->graph
                                  ->by_entity[text->module->entities[value->symbol.index]->number];
        } else if (text_variable(text, value) == record) {
            is_kept |= timer->callback && may_keep(timer->knowledge, callee, i);
        } else if (target && value->kind == OPERAND_PLACE &&
                   (!timer->knowledge->model_of[callee->number] || target->kind == TYPE_VOID)) {
            return false;
        }
    }
    return is_kept && timer->callback;
}

static void report_timer(const Timer *timer, const Teardown *teardown, Report *report) {
    const Entity *function = teardown->routine->function;
    const char *callback = timer->callback->function->name;
    g_autofree char *whole = record_spelling(timer->number->record, teardown->name);
    g_autofree char *message =
        g_strdup_printf("%s is released while `%s` may still be called with it", whole, callback);
    g_autofree char *help =
        g_strdup_printf("cancel the callback first, by the number in `%s`", timer->number->name);
    Note notes[] = {{span_location(timer->setter->function->module->unit, timer->call->span),
                     "it becomes the callback's data here", 0},
                    {span_location(timer->callback->function->module->unit,
                                   timer->callback->function->symbol->span),
                     "this runs later", 0}};
    report_inferred(report, function,
                    (Finding){"use-after-free", function->name,
                              span_location(function->module->unit, *teardown->span), message,
                              "released here", help, notes, G_N_ELEMENTS(notes), RANK_LIKELY,
                              .later_note_count = 1, .tier = TIER_DEFAULT, .object = teardown->name,
                              .origin = notes->where});
}

static void judge_store(const Knowledge *knowledge, const Routine *routine, const Text *text,
                        const Statement *store, Report *report) {
    const Member *number = store->target.index ? place_member(text->module, store->target) : NULL;
    if (!number || member_type(number)->kind != TYPE_INTEGER || store->kind > STATEMENT_CALL)
        return;
    Timer timer = {knowledge, routine, NULL,
                   store->kind == STATEMENT_CALL ? store : text_definition(text, &store->a),
                   number};
    Operand base = text_base(text, store->target);
    uint32_t record = base.kind ? text_variable(text, &base) : 0;
    const Teardown *teardown = &knowledge->table->holders.records[number->record->number].teardown;
    if (timer.call && timer.call->kind == STATEMENT_CALL && record && teardown->releases_record &&
        read_timer(&timer, text, record) && !calls(timer.callback, teardown->routine, 2) &&
        is_reached_unawares(&timer, teardown->routine, DEEPEST_CALLER))
        report_timer(&timer, teardown, report);
}

void timers_report(const Knowledge *knowledge, Report *report) {
    for (uint32_t i = 0; rule_is_on(RULE_TIMERS) && i < knowledge->graph->routine_count; i++) {
        const Routine *routine = knowledge->graph->routines[i];
        const Text *text = &knowledge->effect_table->texts[i];
        for (const Statement *store = text->first; routine->function && store < text->end; store++)
            judge_store(knowledge, routine, text, store, report);
    }
}
