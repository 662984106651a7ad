#include "infer/checks/nodes.h"

#include "infer/story/unconfirmed.h"
#include "ownership/naming.h"
#include "ownership/rules.h"

/* What a body does with one variable, anywhere in its text. */
typedef struct {
    const Statement *emptying; /* the last call that releases one of its fields */
    const Statement *unlinking;
    const Statement *advance; /* that moves it on to the next node */
    bool is_found;            /* in a container, and not made here */
    bool is_disposed;         /* released, stored, returned, or given new contents */
} Uses;

typedef struct {
    const Knowledge *knowledge;
    const Text *text;
    Uses *of; /* by local; 0 collects what concerns none */
    const Statement *last_release;
} Reader;

static bool is_link(const Text *text, PlaceId part) {
    const Record *record = text->module->records[text_place(text, part)->type.index];
    for (uint32_t i = 0; record && i < record->member_count; i++)
        if (member_type(&record->members[i])->kind == TYPE_POINTER ||
            member_record(&record->members[i]))
            return true;
    return !record;
}

static void read_call(Reader *reader, const Statement *call) {
    const Text *text = reader->text;
    const Effects *effects = effects_of_call(reader->knowledge->effect_table, text->module, call);
    const Entity *callee = called_entity(text->module, call);
    bool removes = callee && is_named_like_removal(callee->name);
    for (uint32_t i = 0; i < call->arguments.count; i++) {
        const Operand *value = text_argument(text, call, i);
        Parameters bit = effects_parameter(text->unit, call, i);
        PlaceId part = text_addressed(text, value);
        if ((effects->may_release | effects->disposes) & bit)
            reader->last_release = call;
        if (effects->releases & bit && text_field_read(text, value).index)
            reader->of[text_base_variable(text, text_field_read(text, value))].emptying = call;
        reader->of[text_local(text, part)].is_disposed = true;
        Uses *uses =
            &reader->of[part.index ? text_base_variable(text, part) : text_variable(text, value)];
        if (effects->may_release & bit && !part.index)
            uses->is_disposed = true;
        else if (effects->disposes & bit && callee && is_named_like_destructor(callee->name))
            uses->emptying = call;
        else if (removes && (part.index ? is_link(text, part) : i || call->arguments.count == 1))
            uses->unlinking = call;
        else if (effects->escapes & bit || removes)
            uses->is_disposed = true;
    }
}

/* The variable whose link the value was last read from; 0 for none. */
static uint32_t predecessor_of(const Text *text, const Operand *value) {
    Sources sources;
    sources_of(text, value, &sources);
    EACH_SOURCE(source, sources) {
        uint32_t node = source->kind == SOURCE_READ ? text_base_variable(text, source->place) : 0;
        const Record *record =
            node ? pointee_record(text->module, text_place(text, source->place)->type) : NULL;
        if (record &&
            record == pointee_record(text->module,
                                     body_local(text->unit, text->body, (LocalId){node})->type))
            return node;
    }
    return 0;
}

static void read_assignment(const Reader *reader, const Statement *at) {
    const Text *text = reader->text;
    uint32_t variable = text_local(text, at->target);
    if (variable && !text_is_named(text, variable) && at->kind != STATEMENT_OFFSET)
        return;
    if (at->kind == STATEMENT_CALL) {
        const Effects *effects = effects_of_call(reader->knowledge->effect_table, text->module, at);
        reader->of[variable].is_disposed |= effects->may_allocate;
        reader->of[variable].is_found = true;
        return;
    }
    reader->of[text_variable(text, &at->a)].is_disposed |=
        !variable || at->kind != STATEMENT_COPY || !text_pointee(text, at->a.type) ||
        !predecessor_of(text, &at->a);
    reader->of[variable].is_found = true;
    if (variable && predecessor_of(text, &at->a) == variable)
        reader->of[variable].advance = at;
    if (variable)
        return;
    /* What is reset is meant to be used again. */
    const Member *field = place_member(text->module, at->target);
    if (at->a.kind == OPERAND_INTEGER)
        reader->of[text_base_variable(text, at->target)].is_disposed |=
            field &&
            field->record == pointee_record(text->module, text_base(text, at->target).type) &&
            !member_leads_back(field);
    else if (predecessor_of(text, &at->a))
        reader->of[predecessor_of(text, &at->a)].unlinking = at;
    else
        reader->of[text_base_variable(text, at->target)].is_disposed = true;
}

static bool is_heap_record(const Knowledge *knowledge, const Record *record) {
    const RecordUse *use = record ? &knowledge->table->holders.records[record->number] : NULL;
    return use && use->is_allocated && !use->is_variable && !use->embedded_count;
}

static void report_node(const Text *text, uint32_t variable, const Uses *uses, Report *report) {
    const char *name =
        unit_string(text->unit, body_local(text->unit, text->body, (LocalId){variable})->name);
    g_autofree char *message =
        g_strdup_printf("`%s` is taken out of its container, but is never released itself", name);
    g_autofree char *help = g_strdup_printf("release `%s` itself last", name);
    Note note = {span_location(text->unit, uses->unlinking->span),
                 "taken out of its container here", 0};
    report_inferred(report, text->function,
                    (Finding){"leak", text->function->name,
                              span_location(text->unit, uses->emptying->span), message,
                              "this leaves it allocated", help, &note, 1, RANK_LIKELY,
                              .tier = TIER_DEFAULT, .object = name});
}

static void judge_body(const Knowledge *knowledge, const Text *text, Report *report) {
    g_autofree Uses *uses = g_new0(Uses, text->body->locals.count);
    Reader reader = {knowledge, text, uses, NULL};
    for (const Statement *at = text->first; at < text->end; at++) {
        if (at->kind == STATEMENT_CALL)
            read_call(&reader, at);
        if (at->target.index && at->kind <= STATEMENT_CALL && at->kind != STATEMENT_BINARY)
            read_assignment(&reader, at);
    }
    for (uint32_t i = FIRST_PARAMETER; i < text->body->locals.count; i++) {
        const Local *local = body_local(text->unit, text->body, (LocalId){i});
        const Record *record = pointee_record(text->module, local->type);
        /* Beside a destructor, another function that is given the record only prepares for it. */
        bool is_ours = i >= FIRST_PARAMETER + text->body->parameter_count
                           ? uses[i].is_found
                           : record && is_named_like_destructor(text->function->name) &&
                                 !knowledge->table->holders.records[record->number].has_destructor;
        /* A destructor need not take out each node of a list that it drops as a whole. */
        if (!uses[i].unlinking && uses[i].emptying == reader.last_release &&
            is_named_like_destructor(text->function->name))
            uses[i].unlinking = uses[i].advance;
        if (is_ours && uses[i].unlinking && uses[i].emptying && !uses[i].is_disposed &&
            local_is_users(text->unit, local) && is_heap_record(knowledge, record))
            report_node(text, i, &uses[i], report);
    }
}

void nodes_report(const Knowledge *knowledge, Report *report) {
    for (uint32_t i = 0; rule_is_on(RULE_GUTTED_NODE) && i < knowledge->graph->routine_count; i++) {
        const Text *text = &knowledge->effect_table->texts[i];
        if (text->function && !text->function->symbol->is_from_system)
            judge_body(knowledge, text, report);
    }
}
