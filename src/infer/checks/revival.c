#include "infer/checks/revival.h"

#include "infer/story/unconfirmed.h"
#include "ownership/rules.h"

enum { LONGEST_WAY = 4, MOST_TARGETS = 8 };

static bool is_count(const Knowledge *knowledge, const Text *text, PlaceId place) {
    return place.index &&
           knowledge->usage->slots[place_slot(knowledge->program, text->module, place)].is_count;
}

static bool tests_count(const Knowledge *knowledge, const Text *text) {
    for (uint32_t i = 0; i < text->body->blocks.count; i++) {
        const Block *block = body_block(text->unit, text->body, (BlockId){i});
        if (block->exit == EXIT_BRANCH &&
            is_count(knowledge, text, text_field_read(text, &block->a)))
            return true;
    }
    return false;
}

/* Every outcome changes the count of the first argument by so much. */
static bool changes_count(const Knowledge *knowledge, const Routine *routine, int change) {
    const Summary *summary =
        routine && routine->function ? knowledge->summaries[routine->number][PASSES - 1] : NULL;
    for (uint32_t i = 0; summary && i < summary->outcome_count; i++)
        EACH(const Holding, holding, summary->outcomes[i].state.holdings)
            if (holding->object->kind == TERM_PARAMETER && !holding->object->number &&
                holding->references == change)
                return true;
    return false;
}

/* The variable whose count the statement raises; 0 for none. */
static uint32_t raised_variable(const Knowledge *knowledge, const Text *text, const Statement *at) {
    if (at->kind == STATEMENT_CALL)
        return at->arguments.count == 1 &&
                       changes_count(knowledge, calls_callee(knowledge->graph, text->module, at), 1)
                   ? text_variable(text, text_argument(text, at, 0))
                   : 0;
    const Statement *sum = at->kind == STATEMENT_BINARY    ? at
                           : at->kind <= STATEMENT_CONVERT ? text_definition(text, &at->a)
                                                           : NULL;
    if (!sum || sum->kind != STATEMENT_BINARY || sum->operation != OPERATOR_ADD ||
        !is_count(knowledge, text, at->target))
        return 0;
    Operand base = text_base(text, at->target);
    return base.kind ? text_variable(text, &base) : 0;
}

/* The pointer is the callback's data. */
static bool is_untyped_argument(const Text *text, uint32_t variable) {
    uint32_t row = text->last_assignment[variable];
    const Statement *copy = row ? &text->first[row - 1] : NULL;
    uint32_t source = copy && copy->kind <= STATEMENT_CONVERT ? text_variable(text, &copy->a) : 0;
    const Type *pointee =
        source - FIRST_PARAMETER < text->body->parameter_count
            ? text_pointee(text, body_local(text->unit, text->body, (LocalId){source})->type)
            : NULL;
    return pointee && pointee->kind == TYPE_VOID;
}

/* By calls by name, and last one through a pointer that has few targets. */
static bool leads_to(const Routine *from, const Routine *callback, int depth) {
    for (uint32_t i = 0; depth && i < from->callee_count; i++) {
        const Routine *next = from->callees[i];
        if (from->function ? next->cycle == callback->cycle && leads_to(next, callback, depth - 1)
                           : next == callback && from->callee_count <= MOST_TARGETS)
            return true;
    }
    return false;
}

static void report_revival(const Text *text, const Statement *raise, const Statement *drop,
                           uint32_t variable, Report *report) {
    const Entity *dropper = called_entity(text->module, drop);
    const char *name =
        unit_string(text->unit, body_local(text->unit, text->body, (LocalId){variable})->name);
    g_autofree char *message =
        g_strdup_printf("`%s` is released twice when this runs from its destructor", name);
    Note notes[] = {{span_location(dropper->module->unit, dropper->symbol->span),
                     "this drops the last reference, and the destructor runs the callback", 0},
                    {span_location(text->unit, raise->span), "the count goes from zero to one", 0}};
    report_inferred(
        report, text->function,
        (Finding){"double-free", text->function->name, span_location(text->unit, drop->span),
                  message, "it is zero again, and the destructor starts anew",
                  "return at once when the count is zero", notes, G_N_ELEMENTS(notes), RANK_LIKELY,
                  .tier = TIER_DEFAULT, .object = name, .origin = notes[1].where});
}

static void judge_callback(const Knowledge *knowledge, const Routine *routine, Report *report) {
    const Text *text = &knowledge->effect_table->texts[routine->number];
    const Statement *raise = text->first;
    uint32_t variable = 0;
    while (raise < text->end && !(variable = raised_variable(knowledge, text, raise)))
        raise++;
    if (!variable || !is_untyped_argument(text, variable) || tests_count(knowledge, text))
        return;
    for (const Statement *drop = raise; drop < text->end; drop++) {
        const Routine *dropper = called_entity(text->module, drop)
                                     ? calls_callee(knowledge->graph, text->module, drop)
                                     : NULL;
        if (dropper && drop->arguments.count &&
            text_variable(text, text_argument(text, drop, 0)) == variable &&
            changes_count(knowledge, dropper, -1) && leads_to(dropper, routine, LONGEST_WAY)) {
            report_revival(text, raise, drop, variable, report);
            return;
        }
    }
}

void revival_report(const Knowledge *knowledge, Report *report) {
    for (uint32_t i = 0; rule_is_on(RULE_REVIVAL) && i < knowledge->graph->routine_count; i++) {
        const Routine *routine = knowledge->graph->routines[i];
        if (routine->function && routine->cycle_size && routine->is_address_taken)
            judge_callback(knowledge, routine, report);
    }
}
