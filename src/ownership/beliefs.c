#include "ownership/beliefs.h"

#include <errno.h>

#include "ownership/failures.h"
#include "ownership/fates.h"
#include "ownership/keys.h"
#include "ownership/rules.h"

typedef struct {
    const EffectTable *table;
    const Model *const *model_of;
    const Text *text;
    const bool *has_finaliser; /* by record: a function is there to clean one up where it lies */
    bool *is_released;         /* by local: somewhere in the body */
} Believer;

/* A conversion that printf lacks may be one that releases its argument. */
static bool has_odd_format(const Text *text, const Statement *call) {
    for (uint32_t i = 0; i < call->arguments.count; i++) {
        const Operand *value = text_argument(text, call, i);
        const char *at =
            value->kind == OPERAND_STRING ? unit_string(text->unit, value->string) : "";
        for (; (at = strchr(at, '%')); at++) {
            at += 1 + strspn(at + 1, "-+ #'.*$0123456789");
            at += strspn(at, "hlLjzt");
            if (!*at || !strchr("diouxXeEfFgGcspm%", *at))
                return true;
        }
    }
    return false;
}

/* What comes with a callback is kept for it. */
static bool has_callback(const Text *text, const Statement *call) {
    for (uint32_t i = 0; i < call->arguments.count; i++)
        if (text_argument(text, call, i)->kind == OPERAND_SYMBOL)
            return true;
    return false;
}

static Parameters lent_by_votes(const Text *text, const Statement *call, const Effects *effects) {
    if (!effects->borrows || has_callback(text, call) ||
        !flags_include(effects_flags(text->unit, call), effects->borrowing_flags) ||
        !rule_is_on(RULE_VOTES_LEND))
        return 0;

    return effects->borrows & ~effects->may_keep &
           ~(effects->borrows & EXTRA_ARGUMENTS && has_odd_format(text, call) ? EXTRA_ARGUMENTS
                                                                              : 0);
}

static bool is_released_later(const Believer *believer, const Statement *call, uint32_t variable) {
    return variable && believer->is_released[variable] &&
           is_released_after_success(believer->table, believer->text, call, variable);
}

/* A release on some paths may only be for when the callee has turned the object down. */
static bool is_surely_released(const Believer *believer, const Statement *call,
                               const Operand *value) {
    const Text *text = believer->text;
    const Entity *callee = called_entity(text->module, call);
    bool cannot_refuse = callee && function_result_type(callee)->kind == TYPE_VOID;
    return !has_callback(text, call) &&
           (cannot_refuse ||
            fates_after(believer->table, text, call, text_variable(text, value)) == FATE_RELEASED);
}

/* The variable that gets the result, and the statement that puts it there. */
static const Statement *result_assignment(const Text *text, const Statement *call) {
    const Statement *next = call + 1;
    bool is_copied =
        next < text->end && next->kind == STATEMENT_COPY && text_definition(text, &next->a) == call;
    return is_copied ? next : call;
}

/* Of a function without source or model, the caller at hand knows more than we do. */
static bool is_unknown_library(const Believer *believer, const Statement *call) {
    const Entity *callee = called_entity(believer->text->module, call);
    const Model *model = callee ? believer->model_of[callee->number] : NULL;
    return callee && !callee->body && (!model || model->is_unknown) &&
           rule_is_on(RULE_LIBRARY_MAKES);
}

static PlaceId container_of_call(const Text *text, const Statement *call) {
    const Operand *first = text_argument(text, call, 0);
    PlaceId addressed = text_addressed(text, first);
    return addressed.index || first->kind != OPERAND_PLACE ? addressed : first->place;
}

/* By its name, or because the body also removes something from the container that it is given. */
static bool only_looks_up(const Text *text, const Statement *call) {
    if (is_named_like_lookup(called_entity(text->module, call)->name))
        return true;
    PlaceId container = call->arguments.count ? container_of_call(text, call) : (PlaceId){0};
    for (const Statement *other = call + 1; container.index && other < text->end; other++) {
        const Entity *callee = called_entity(text->module, other);
        if (callee && other->arguments.count > 1 &&
            container_of_call(text, other).index == container.index &&
            is_named_like_removal(callee->name))
            return true;
    }
    return false;
}

static bool believes_made(const Believer *believer, const Statement *call, const Effects *effects) {
    const Text *text = believer->text;
    if (!call->target.index || !text_pointee(text, text_place(text, call->target)->type))
        return false;
    if (effects->makes && flags_include(effects_flags(text->unit, call), effects->making_flags) &&
        rule_is_on(RULE_VOTES_MAKE))
        return true;
    const Statement *assignment = result_assignment(text, call);
    uint32_t variable = text_local(text, assignment->target);
    bool may_make = (is_unknown_library(believer, call) && !only_looks_up(text, call)) ||
                    (effects->may_allocate && !effects->may_lend &&
                     !(effects->stores_result && rule_is_on(RULE_STORED_RESULT)));
    return may_make && variable && believer->is_released[variable] &&
           fates_after(believer->table, text, assignment, variable) & FATE_RELEASED &&
           rule_is_on(RULE_CALLER_MAKES);
}

/* After the call the record still needs its clean-up, if it did before. */
static bool leaves_filled(const Effects *effects, const Entity *callee, Parameters bit) {
    bool is_finaliser = callee && is_named_like_finaliser(callee->name);
    return callee && callee->body && !is_finaliser &&
           !(effects->hands_out & effects->rewrites & bit) &&
           !(effects->disposes & bit & ~effects->fills);
}

/* It works on the record that it is given first, and no text shows it to keep that. */
static bool is_method(const Text *text, const Statement *call, const Effects *effects) {
    const Entity *callee = called_entity(text->module, call);
    return callee && callee->body &&
           !((effects->may_keep | effects->may_link | effects->may_release) & 1) &&
           !has_callback(text, call) && !is_named_like_finaliser(callee->name) &&
           rule_is_on(RULE_RECEIVER_LENDS);
}

static void believe_argument(const Believer *believer, const Statement *call, uint32_t index,
                             Belief *belief) {
    const Text *text = believer->text;
    const Effects *effects = effects_of_call(believer->table, text->module, call);
    const Entity *callee = called_entity(text->module, call);
    const Operand *value = text_argument(text, call, index);
    const Type *pointee = text_pointee(text, value->type);
    Parameters bit = effects_parameter(text->unit, call, index);
    if (!pointee || bit == EXTRA_ARGUMENTS)
        return;
    bool is_returned = effects->returns & bit && call->target.index;
    if ((!(effects->escapes & bit) && !is_returned && rule_is_on(RULE_NO_ESCAPE)) ||
        (!(effects->may_release & bit) && !is_returned &&
         is_released_later(believer, call, text_variable(text, value)) &&
         (!(effects->may_keep & bit) || is_surely_released(believer, call, value)) &&
         rule_is_on(RULE_CALLER_LENDS)))
        belief->lent |= bit;
    if (!index && type_is_record(pointee) && !is_returned && is_method(text, call, effects))
        belief->lent |= bit;
    uint32_t output = text_output(text, call, index);
    if (output && !(effects->may_keep & bit) && !is_returned && !has_callback(text, call) &&
        rule_is_on(RULE_OUTPUT_LENT))
        belief->forgets |= bit;
    if (output && !(effects->releases & bit) &&
        ((effects->outputs & bit && rule_is_on(RULE_VOTES_OUTPUT)) ||
         ((effects->gives & bit || is_unknown_library(believer, call)) &&
          is_released_later(believer, call, output) && rule_is_on(RULE_CALLER_OUTPUT))))
        belief->outputs |= bit;
    const Record *record = pointee_record(text->module, value->type);
    if (record && believer->has_finaliser[record->number] && leaves_filled(effects, callee, bit) &&
        rule_is_on(RULE_FILLED_RECORD))
        belief->refills |= bit;
}

/* The local record that the value is, or is a pointer field of; else 0. */
static uint32_t record_read(const Text *text, const Operand *value) {
    const Statement *copy = text_definition(text, value);
    if (copy && copy->kind <= STATEMENT_CONVERT)
        return record_read(text, &copy->a);
    if (value->kind != OPERAND_PLACE ||
        unit_type(text->unit, text_place(text, value->place)->type)->kind < TYPE_POINTER)
        return 0;
    PlaceId id = value->place;
    while (text_place(text, id)->kind == PLACE_FIELD)
        id = text_place(text, id)->base;
    return type_is_record(unit_type(text->unit, text_place(text, id)->type)) ? text_local(text, id)
                                                                             : 0;
}

/* Does the statement tell somebody that memory has run out? */
static bool reports_no_memory(const Text *text, const Statement *at) {
    if (at->kind == STATEMENT_COPY)
        return at->a.kind == OPERAND_INTEGER && at->a.integer == -ENOMEM;
    const Entity *callee = called_entity(text->module, at);
    for (uint32_t i = 0; at->kind == STATEMENT_CALL && i < at->arguments.count; i++) {
        const Operand *value = text_argument(text, at, i);
        if (value->kind == OPERAND_STRING &&
            speaks_of_no_memory(unit_string(text->unit, value->string)))
            return true;
    }
    return callee && !at->target.index && is_named_for_no_memory(callee->name);
}

/* A pointer that is read from a record before its clean-up is only lent. */
static bool is_cleaned_up_later(const Believer *believer, const Statement *from, uint32_t record) {
    const Text *text = believer->text;
    g_autofree bool *is_reached = NULL;
    for (const Statement *call = from + 1; call < text->end; call++) {
        const Entity *callee = called_entity(text->module, call);
        if (!callee || !call->arguments.count || !is_named_like_finaliser(callee->name) ||
            text_local(text, text_addressed(text, text_argument(text, call, 0))) != record)
            continue;
        if (!is_reached)
            blocks_after(text, from, NULL, is_reached = g_new0(bool, text->body->blocks.count));
        const Block *block = text->blocks[call - text->first];
        if (block == text->blocks[from - text->first] || is_reached[text_block_number(text, block)])
            return true;
    }
    return false;
}

static Belief believe(const Believer *believer, const Statement *at) {
    const Text *text = believer->text;
    Belief belief = {.lacks_memory = text->blocks[at - text->first] !=
                                         body_block(text->unit, text->body, (BlockId){0}) &&
                                     reports_no_memory(text, at) &&
                                     rule_is_on(RULE_SAYS_NO_MEMORY)};
    if (at->kind <= STATEMENT_CONVERT &&
        !text_definition(text, &(Operand){OPERAND_PLACE, .place = at->target}))
        belief.settles = record_read(text, &at->a);
    if (at->kind != STATEMENT_CALL)
        return belief;
    const Effects *effects = effects_of_call(believer->table, text->module, at);
    const Entity *callee = called_entity(text->module, at);
    belief.releases = effects->releases;
    belief.returns_size = effects->returns_size;

    belief.fails_for_memory =
        at->target.index && callee && fails_for_memory(believer->table, believer->model_of, callee);
    belief.removes =
        rule_is_on(RULE_REMOVES_BY_KEY) ? keys_removed_variable(believer->table, text, at) : 0;
    const Model *model = callee ? believer->model_of[callee->number] : NULL;
    if (!model || model->is_unknown) {
        belief.lent = lent_by_votes(text, at, effects);
        belief.makes = believes_made(believer, at, effects);
        belief.success = at->target.index && (!callee || callee->body)
                             ? effects_success(believer->table, text, at)
                             : SUCCESS_UNKNOWN;
        for (uint32_t i = 0; i < at->arguments.count; i++)
            believe_argument(believer, at, i, &belief);
    }
    for (uint32_t i = 0; i < at->arguments.count; i++) {
        Parameters bit = effects_parameter(text->unit, at, i);
        if (effects->escapes & bit & ~belief.lent ||
            !text_pointee(text, text_argument(text, at, i)->type))
            belief.settles = record_read(text, text_argument(text, at, i)) ?: belief.settles;
    }
    return belief;
}

static void note_finaliser(const EffectTable *effect_table, const Entity *function,
                           bool *has_finaliser) {
    const Effects *effects = &effect_table->of_entity[function->number];
    for (uint32_t i = 0; i < function->body->parameter_count; i++) {
        const Local *parameter =
            body_local(function->module->unit, function->body, (LocalId){FIRST_PARAMETER + i});
        const Record *record = pointee_record(function->module, parameter->type);
        if (record && effects->disposes & ~effects->may_release & parameter_bit(i) &&
            is_named_like_finaliser(function->name))
            has_finaliser[record->number] = true;
    }
}

void beliefs_form(EffectTable *effect_table, const Model *const *model_of, Pool *pool) {
    g_autofree bool *has_finaliser = g_new0(bool, effect_table->graph->program->record_count);
    for (uint32_t i = 0; i < effect_table->graph->routine_count; i++)
        if (effect_table->texts[i].function)
            note_finaliser(effect_table, effect_table->texts[i].function, has_finaliser);
    for (uint32_t i = 0; i < effect_table->graph->routine_count; i++) {
        const Text *text = &effect_table->texts[i];
        if (!text->function)
            continue;
        g_autofree bool *is_released = g_new0(bool, text->body->locals.count);
        for (const Statement *at = text->first; at < text->end; at++)
            for (uint32_t j = 0; at->kind == STATEMENT_CALL && j < at->arguments.count; j++)
                is_released[released_variable(text, effects_of_call(effect_table, text->module, at),
                                              at, j)] = true;
        Believer believer = {effect_table, model_of, text, has_finaliser, is_released};
        Belief *beliefs = effect_table->beliefs[i] =
            POOL_NEW(pool, Belief, text->end - text->first);
        for (const Statement *at = text->first; at < text->end; at++) {
            Belief *belief = &beliefs[at - text->first];
            *belief = believe(&believer, at);
            if (belief->settles && !belief->releases &&
                is_cleaned_up_later(&believer, at, belief->settles))
                belief->settles = 0;
        }
    }
}
