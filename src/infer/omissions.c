#include "infer/omissions.h"

#include "infer/domain/names.h"
#include "infer/story/unconfirmed.h"
#include "ownership/rules.h"

enum { DEEPEST_SETTER = 3 };

static void report_at(Report *report, const Routine *routine, Span span, const char *message,
                      const char *label, const char *help, Note note, const char *field) {
    report_inferred(report, routine->function,
                    (Finding){"leak", routine->function->name,
                              span_location(routine->function->module->unit, span), message, label,
                              help, &note, 1, RANK_LIKELY, .tier = TIER_DEFAULT, .object = field,
                              .remedy.kind = field ? REMEDY_RELEASE_BEFORE : REMEDY_NONE});
}

static bool has_evidence(const Knowledge *knowledge, const Member *member, Evidence any) {
    return knowledge->table->slots[member_slot(member)].evidence & any;
}

/* Releasing one or two of many fields is no sign that the record's life is over. */
static bool is_final(const Knowledge *knowledge, const Record *record, const Teardown *teardown) {
    if (!teardown->routine)
        return false;
    uint32_t owning = 0;
    for (uint32_t i = 0; i < record->member_count; i++)
        owning += !!(knowledge->table->holders.fields[member_slot(&record->members[i])] &
                     (FIELD_MADE | FIELD_RELEASED));
    bool is_most = 3 * (teardown->field_count + 1) >= 2 * owning + (teardown->field_count < 2) &&
                   (teardown->field_count || (teardown->is_given_record && owning < 2));
    return teardown->releases_record ||
           (is_most &&
            (is_named_like_release(teardown->routine->function->name) ||
             strstr(teardown->routine->function->name, "unload")) &&
            (teardown->field_count > 1 || teardown->routine->function->body->parameter_count <= 1));
}

/* A record that is part of just one other, and has no teardown of its own, goes with that. */
static const Teardown *teardown_of(const Knowledge *knowledge, const Record *record) {
    const RecordUse *effects = &knowledge->table->holders.records[record->number];
    if (is_final(knowledge, record, &effects->teardown))
        return &effects->teardown;
    return effects->embedded_count == 1 &&
                   effects->embedded_in->record->type->kind == TYPE_STRUCT && !effects->is_allocated
               ? teardown_of(knowledge, effects->embedded_in->record)
               : NULL;
}

static bool is_never_ended(const Knowledge *knowledge, const Member *member) {
    FieldUse effects = knowledge->table->holders.fields[member_slot(member)];
    /* Paths may have seen a release that the text does not show. */
    bool is_unseen =
        has_evidence(knowledge, member, EVIDENCE_RELEASED) && !(effects & FIELD_RELEASED);
    if (member_record(member))
        return effects == FIELD_MADE &&
               knowledge->table->holders.records[member_record(member)->number].is_disposed;
    /* A descriptor or a node that comes later tends to have been registered somewhere too. */
    const Record *target = pointee_record(member->module, member->field->type);
    if ((member_type(member)->kind != TYPE_POINTER || record_is_node(target)) &&
        !(effects & (FIELD_BORN | FIELD_RELEASED)))
        return false;
    bool is_temporary = (effects & (FIELD_UNDONE | FIELD_BORN)) == FIELD_UNDONE &&
                        !has_evidence(knowledge, member, EVIDENCE_LASTS);
    return !is_unseen && !is_temporary &&
           (effects & (FIELD_MADE | FIELD_BORROWS | FIELD_ENDED | FIELD_HANDED |
                       (effects & FIELD_RELEASED ? 0 : FIELD_FIRST_GONE))) == FIELD_MADE &&
           !has_evidence(knowledge, member, EVIDENCE_LENT | EVIDENCE_SHARED) &&
           member_type(member)->kind <= TYPE_POINTER && !member_leads_back(member);
}

static bool loses_elements(const Knowledge *knowledge, const Member *member) {
    FieldUse effects = knowledge->table->holders.fields[member_slot(member)];
    return has_evidence(knowledge, member, EVIDENCE_ELEMENTS) &&
           member_type(member)->kind == TYPE_POINTER &&
           unit_type(member->module->unit, member_type(member)->target)->kind == TYPE_POINTER &&
           effects & FIELD_ENDED && !(effects & (FIELD_ELEMENTS_GONE | FIELD_HANDED));
}

static bool is_pooled(const Knowledge *knowledge, const Member *member) {
    const Routine *giver = knowledge->table->slots[member_slot(member)].given.routine;
    return giver && knowledge->effect_table->of_entity[giver->function->number].draws_on_pool;
}

/* A setter that is called with NULL ends what the field holds. */
static bool is_within(const Routine *setter, const Routine *routine, int depth) {
    for (uint32_t i = 0; setter && depth && i < routine->callee_count; i++)
        if (is_within(setter, routine->callees[i], depth - 1))
            return true;
    return setter == routine;
}

static void judge_field(const Knowledge *knowledge, const Member *member, Report *report) {
    bool is_field = is_never_ended(knowledge, member);
    if ((!is_field && !loses_elements(knowledge, member)) || is_pooled(knowledge, member))
        return;
    const Teardown *teardown = teardown_of(knowledge, member->record);
    if (!teardown || member->record->type->is_from_system ||
        member->record->type->kind == TYPE_UNION ||
        knowledge->table->holders.records[member->record->number].is_walked ||
        (is_field && is_within(knowledge->table->holders.replacers[member_slot(member)],
                               teardown->routine, DEEPEST_SETTER)))
        return;
    g_autofree char *whole = record_spelling(member->record, teardown->name);
    g_autofree char *message = g_strdup_printf(
        "%s is %s without what %s `%s` own%s", whole,
        teardown->releases_record ? "released" : "cleaned up",
        is_field ? "its field" : "the elements of", member->name, is_field ? "s" : "");
    g_autofree char *help =
        g_strdup_printf("release %s`%s` too", is_field ? "" : "each element of ", member->name);
    g_autofree char *field = is_field && teardown->releases_record && teardown->name
                                 ? g_strdup_printf("%s->%s", teardown->name, member->name)
                                 : NULL;
    report_at(report, teardown->routine, *teardown->span, message, "that is left out here", help,
              (Note){span_location(member->module->unit, member->field->span),
                     "the program stores new objects here, and nothing releases the last of them",
                     0},
              field);
}

/* A record may be released through a pointer to its first field. */
static bool is_ever_released(const Holders *holders, const Record *record) {
    return record &&
           (holders->records[record->number].is_released ||
            (record->member_count && is_ever_released(holders, member_record(record->members))));
}

static bool is_only_on_heap(const Knowledge *knowledge, const Record *record) {
    const RecordUse *effects = &knowledge->table->holders.records[record->number];
    return effects->is_allocated && !effects->is_variable && !effects->embedded_count;
}

static bool is_never_released(const Knowledge *knowledge, const Record *record) {
    return is_only_on_heap(knowledge, record) &&
           !is_ever_released(&knowledge->table->holders, record);
}

static bool has_releasing_sibling(const Knowledge *knowledge, const Routine *callback) {
    for (uint32_t i = 0; i < callback->caller_count; i++) {
        const Routine *choice = callback->callers[i];
        for (uint32_t j = 0; !choice->function && j < choice->callee_count; j++) {
            const Routine *sibling = choice->callees[j];
            if (sibling->function && sibling != callback &&
                knowledge->table->holders.ends_record[sibling->number])
                return true;
        }
    }
    return false;
}

/* As in `free(shape_done(this))`. */
static bool releases_result(const Knowledge *knowledge, const Routine *routine) {
    const Text *text = &knowledge->effect_table->texts[routine->number];
    for (const Statement *call = text->first; call < text->end; call++) {
        const Statement *inner =
            call->kind == STATEMENT_CALL && call->arguments.count &&
                    effects_of_call(knowledge->effect_table, text->module, call)->releases
                ? text_definition(text, text_argument(text, call, 0))
                : NULL;
        if (inner && inner->kind == STATEMENT_CALL)
            return true;
    }
    return knowledge->effect_table->of_entity[routine->function->number].may_release;
}

/* A record that is kept as a `void *` has none but its callback to release it, when the callbacks
 * that stand in for that one release theirs. */
static bool is_left_by_callback(const Knowledge *knowledge, const Record *record) {
    const RecordUse *use = &knowledge->table->holders.records[record->number];
    const Routine *callback = use->teardown.routine;
    return callback && callback->is_address_taken && is_only_on_heap(knowledge, record) &&
           !use->is_released && has_releasing_sibling(knowledge, callback) &&
           !releases_result(knowledge, callback) && rule_is_on(RULE_DESTROY_CALLBACK);
}

static void judge_record(const Knowledge *knowledge, const Record *record, Report *report) {
    const RecordUse *effects = &knowledge->table->holders.records[record->number];
    const Teardown *teardown = &effects->teardown;
    bool is_callbacks = is_left_by_callback(knowledge, record);
    if ((!is_callbacks && (!is_never_released(knowledge, record) || effects->is_recast)) ||
        effects->is_recycled || teardown->may_recycle || !teardown->name ||
        !is_named_like_destructor(teardown->routine->function->name))
        return;
    bool is_its_destructor = teardown->is_given_record && is_final(knowledge, record, teardown);
    if (!is_its_destructor && !is_callbacks &&
        !(record_is_node(record) && !teardown->is_given_record))
        return;
    g_autofree char *message =
        g_strdup_printf("`%s` is cleaned up, but is never released itself", teardown->name);
    g_autofree char *help = g_strdup_printf("release `%s` itself last", teardown->name);
    report_at(report, teardown->routine, *teardown->span, message, "this leaves it allocated", help,
              (Note){span_location(record->members->module->unit, record->members->field->span),
                     "the program allocates records of this type, and releases none", 0},
              NULL);
}

/* An untyped argument may be of any kind, unless it is one that nothing else releases. */
static bool is_taken_apart(const Knowledge *knowledge, const Routine *routine, uint32_t parameter) {
    const Text *text = &knowledge->effect_table->texts[routine->number];
    for (const Statement *copy = text->first; copy < text->end; copy++) {
        const Record *record =
            copy->kind == STATEMENT_COPY &&
                    text_variable(text, &copy->a) == FIRST_PARAMETER + parameter
                ? pointee_record(text->module, text_place(text, copy->target)->type)
                : NULL;
        if (record && is_only_on_heap(knowledge, record) &&
            !knowledge->table->holders.records[record->number].is_released)
            return true;
    }
    return false;
}

static void judge_siblings(const Inference *inference, const TargetSet *targets, uint32_t parameter,
                           Report *report) {
    enum { FEWEST_RELEASING = 1, RELEASING_PER_KEEPING = 2 };
    uint32_t releasing = 0, keeping = 0;
    const Entity *example = NULL;
    for (uint32_t i = 0; i < targets->count; i++) {
        ParameterRole role = infer_parameter_role(inference, targets->functions[i], parameter);
        releasing += role == PARAMETER_RELEASED;
        keeping += role == PARAMETER_READ || role == PARAMETER_WRITTEN;
        example = role == PARAMETER_RELEASED && targets->functions[i]->body ? targets->functions[i]
                                                                            : example;
    }
    if (!example || releasing < FEWEST_RELEASING || keeping > 1 + releasing / RELEASING_PER_KEEPING)
        return;
    for (uint32_t i = 0; keeping && i < targets->count; i++) {
        const Entity *function = targets->functions[i];
        const Routine *routine = inference->graph->by_entity[function->number];
        ParameterRole role = infer_parameter_role(inference, function, parameter);
        if (!routine || function->symbol->is_from_system ||
            (role != PARAMETER_READ && role != PARAMETER_WRITTEN) ||
            parameter >= function->body->parameter_count)
            continue;
        const Unit *unit = function->module->unit;
        const Local *local =
            body_local(unit, function->body, (LocalId){FIRST_PARAMETER + parameter});
        if (!type_is_record(unit_type(unit, local->type)) &&
            !is_taken_apart(&inference->knowledge, routine, parameter))
            continue;
        const char *name = unit_string(unit, local->name);
        g_autofree char *message = g_strdup_printf("`%s` is never released, though the functions "
                                                   "that stand in for this one release theirs",
                                                   name);
        g_autofree char *help = g_strdup_printf("release `%s` before returning", name);
        report_at(report, routine, local->span, message, "its caller gives it up", help,
                  (Note){span_location(example->module->unit, example->symbol->span),
                         "this one is called through the same pointer, and releases it", 0},
                  NULL);
    }
}

void omissions_report(const Inference *inference, Report *report) {
    enum { MOST_PARAMETERS = 8 };
    const Knowledge *knowledge = &inference->knowledge;

    for (uint32_t i = 0; i < knowledge->program->member_count; i++) {
        const Member *member = knowledge->program->members[i];
        judge_field(knowledge, member, report);
        if (member == member->record->members)
            judge_record(knowledge, member->record, report);
    }
    for (uint32_t i = 0; i < inference->graph->routine_count; i++)
        for (uint32_t j = 0; !inference->graph->routines[i]->function && j < MOST_PARAMETERS; j++)
            judge_siblings(inference, &inference->graph->routines[i]->targets, j, report);
}
