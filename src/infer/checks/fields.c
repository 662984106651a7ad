#include "infer/checks/fields.h"

#include "infer/checks/links.h"
#include "infer/domain/names.h"
#include "infer/domain/path_condition.h"
#include "infer/story/unconfirmed.h"
#include "ownership/rules.h"

enum { MOST_MEMBERS = 64 };

static uint64_t empty_members(Walk *walk, const State *state, const Term *object,
                              const Record *record) {
    uint64_t empty = 0;
    for (uint32_t i = 0; i < MIN(record->member_count, MOST_MEMBERS); i++) {
        const Member *member = &record->members[i];
        if (member_type(member)->kind == TYPE_POINTER &&
            is_nothing(state, term_load(&walk->terms, object, (int32_t)member->field->bit_offset,
                                        member_slot(member))))
            empty |= UINT64_C(1) << i;
    }
    return empty;
}

static Disposal *disposal_here(Walk *walk, const Record *record, const Term *object) {
    for (Disposal *disposal = walk->disposals; disposal; disposal = disposal->next)
        if (disposal->span == walk->span && disposal->record == record)
            return disposal;
    Disposal disposal = {.record = record,
                         .span = walk->span,
                         .name = object->name,
                         .holder = object->kind == TERM_LOAD ? object->slot : 0,
                         .next = walk->disposals};
    return walk->disposals = pool_copy(walk->pool, &disposal, sizeof disposal);
}

void fields_note_disposals(Walk *walk, const State *state, const Call *call) {
    /* When memory runs out, what is released tends to be half made. */
    if (walk->stage != STAGE_SUMMARY || call->result_type->kind == TYPE_POINTER ||
        state->lacks_memory)
        return;
    for (uint32_t i = 0; i < call->count; i++) {
        const Actual *actual = &call->arguments[i];
        const Term *object = actual->value->root;
        const Holding *holding = actual->pointee && actual->pointee->kind == TYPE_STRUCT
                                     ? state_holding(state, object)
                                     : NULL;
        if (!holding ||
            (holding->flags & (HELD_RELEASED | HELD_MOVED | HELD_DRAINED)) != HELD_RELEASED ||
            holding->changed_at != walk->stamp || object->kind == TERM_FRESH ||
            (object->kind == TERM_EITHER && object->has_fresh) ||
            walk_type(walk, actual->type->target)->kind != TYPE_VOID)
            continue;
        const Record *record = walk->module->records[actual->pointee - walk->unit->types];
        if (!record)
            continue;
        /* We do not follow the fields of a record that was reached from its middle. */
        disposal_here(walk, record, object)->settled |=
            object == actual->value ? empty_members(walk, state, object, record) : UINT64_MAX;
    }
}

static bool is_emptied(const State *state, const Holding *holding) {
    const Term *object = holding->object;
    if (!(holding->flags & HELD_RELEASED) || object->kind != TERM_LOAD ||
        state_flags(state, object->a->root) & HELD_RELEASED)
        return false;
    const Cell *cell = state_cell(state, object->a, (int32_t)object->number);
    return !cell || cell->value->kind == TERM_CONSTANT;
}

void fields_note_teardown(Walk *walk, const State *exit) {
    enum { FEWEST_FIELDS = 3 };
    EACH(const Cell, cell, exit->cells)
        if (cell->value->kind == TERM_FRESH && !(state_flags(exit, cell->value) & HELD_RELEASED))
            walk_add_evidence(walk, cell->slot, EVIDENCE_LASTS);
    int count = 0;
    EACH(const Holding, holding, exit->holdings)
        count += is_emptied(exit, holding);
    EACH(const Holding, holding, exit->holdings) {
        if (!is_emptied(exit, holding))
            continue;
        const Term *object = holding->object;
        bool is_released_here = !(holding->change && holding->change->inner);
        bool is_left_dangling = !state_cell(exit, object->a, (int32_t)object->number);
        if (is_released_here + is_left_dangling + (count >= FEWEST_FIELDS) >= 2)
            walk_add_evidence(walk, object->slot, EVIDENCE_TORN);
    }
}

const Disposal *fields_keep(const Walk *walk, Pool *lasting) {
    Disposal *kept = NULL;
    for (const Disposal *disposal = walk->disposals; disposal; disposal = disposal->next) {
        Disposal *copy = pool_copy(lasting, disposal, sizeof *disposal);
        copy->next = kept;
        kept = copy;
    }
    return kept;
}

/* What a `void *` holds is usually told by a tag. */
static bool is_typed_pointer(const Member *member) {
    const Type *type = member_type(member);
    return type->kind == TYPE_POINTER &&
           unit_type(member->module->unit, type->target)->kind != TYPE_VOID;
}

static bool is_descriptor(const Member *member) {
    return member_type(member)->kind == TYPE_INTEGER && member_type(member)->size == sizeof(int);
}

bool fields_owns(const Knowledge *knowledge, const Member *member) {
    const Ownership *entry = &knowledge->table->slots[member_slot(member)];
    return ownership_is_sure(entry) && entry->evidence & EVIDENCE_GIVEN && is_typed_pointer(member);
}

/* A field that nothing releases owns all the same if it gets new objects that nothing else holds.
 */
static bool is_sole_holder(const Knowledge *knowledge, const Member *member) {
    Evidence evidence = knowledge->table->slots[member_slot(member)].evidence;
    if (!is_typed_pointer(member) || member->record->type->kind != TYPE_STRUCT ||
        member_leads_back(member))
        return false;

    return (evidence & ~(EVIDENCE_BORN | EVIDENCE_HANDED | EVIDENCE_LASTS | EVIDENCE_ELEMENTS)) ==
           EVIDENCE_GIVEN;
}

/* A field for a record that is set only now and then tends to be emptied by whoever set it. */
static bool stays_full(const Knowledge *knowledge, const Routine *routine, const Member *member) {
    return knowledge->table->slots[member_slot(member)].evidence & EVIDENCE_BORN ||
           /* A second destructor that leaves a field out is meant to. */
           (knowledge->table->holders.fields[member_slot(member)] & FIELD_BORN &&
            !is_named_like_destructor(routine->function->name)) ||
           (is_typed_pointer(member) &&
            unit_type(member->module->unit, member_type(member)->target)->size == 1 &&
            knowledge->table->holders.records[member->record->number].teardown.routine == routine);
}

static bool may_take(const Knowledge *knowledge, const Routine *routine, const Member *member) {
    const Summary *summary = knowledge->summaries[routine->number][PASSES - 1];
    return summary->is_cautious || slots_have(summary->takes, member_slot(member));
}

/* A caller may empty the field before the call. */
static bool may_caller_take(const Knowledge *knowledge, const Routine *routine,
                            const Member *member) {
    for (uint32_t i = 0; i < routine->caller_count; i++)
        if (routine->callers[i]->function ? may_take(knowledge, routine->callers[i], member)
                                          : may_caller_take(knowledge, routine->callers[i], member))
            return true;
    return false;
}

static void report_field(const Knowledge *knowledge, const Routine *routine,
                         const Disposal *disposal, const Member *member, Report *report) {
    g_autofree char *whole = record_spelling(member->record, disposal->name);
    g_autofree char *message =
        g_strdup_printf("%s is released without what its field `%s` owns", whole, member->name);
    g_autofree char *help = g_strdup_printf("release `%s` first", member->name);
    Note note = {span_location(member->module->unit, member->field->span),
                 fields_owns(knowledge, member)
                     ? "the program gives this field new objects, and elsewhere releases them"
                     : "the program gives this field new objects, and nothing else holds them",
                 0};
    g_autofree char *object =
        disposal->name ? g_strdup_printf("%s->%s", disposal->name, member->name) : NULL;
    Witness released = knowledge->table->slots[member_slot(member)].released;
    Remedy remedy = {.kind = REMEDY_RELEASE_BEFORE};
    if (released.routine)
        remedy.example = witness_location(released);
    report_inferred(report, routine->function,
                    (Finding){"leak", routine->function->name,
                              span_location(routine->function->module->unit, *disposal->span),
                              message, "the field goes with it", help, &note, 1, RANK_LIKELY,
                              .object = object, .remedy = remedy});
}

static bool is_forgotten(const Knowledge *knowledge, const Routine *routine, const Member *member) {
    const Ownership *entry = &knowledge->table->slots[member_slot(member)];
    if (entry->evidence & EVIDENCE_TORN || may_take(knowledge, routine, member))
        return false;
    /* One that nothing ends is an omission of the whole program. */
    return knowledge->table->holders.fields[member_slot(member)] & FIELD_ENDED &&
           (fields_owns(knowledge, member) || (is_descriptor(member) && ownership_is_sure(entry) &&
                                               entry->evidence & EVIDENCE_BORN)
                ? !may_caller_take(knowledge, routine, member)
                : is_sole_holder(knowledge, member)) &&
           stays_full(knowledge, routine, member);
}

/* A destructor of another record releases this one as plain memory, and not by its own. */
static bool skips_destructor(const Knowledge *knowledge, const Routine *routine,
                             const Disposal *disposal) {
    const Record *record = disposal->record;
    const Teardown *teardown = &knowledge->table->holders.records[record->number].teardown;
    if (!slot_member(knowledge->program, disposal->holder) || disposal->settled ||
        !teardown->releases_record || !teardown->is_given_record || teardown->routine == routine ||
        !is_named_like_destructor(teardown->routine->function->name))
        return false;
    bool owns = false;
    for (const Member *member = record->members; member < record->members + record->member_count;
         member++) {
        if (member_type(member)->kind != TYPE_POINTER ||
            !(knowledge->table->holders.fields[member_slot(member)] & FIELD_ENDED))
            continue;
        if (may_take(knowledge, routine, member))
            return false;
        owns |= fields_owns(knowledge, member);
    }
    return owns && rule_is_on(RULE_PLAIN_RELEASE);
}

static void report_plain_release(const Knowledge *knowledge, const Routine *routine,
                                 const Disposal *disposal, Report *report) {
    const Teardown *teardown =
        &knowledge->table->holders.records[disposal->record->number].teardown;
    const Entity *destructor = teardown->routine->function;
    const char *field = slot_member(knowledge->program, disposal->holder)->name;
    g_autofree char *message =
        g_strdup_printf("`%s` is released without what its fields own", field);
    g_autofree char *help = g_strdup_printf("release it with `%s`", destructor->name);
    Note note = {span_location(destructor->module->unit, destructor->symbol->span),
                 "this releases them too", 0};
    report_inferred(report, routine->function,
                    (Finding){"leak", routine->function->name,
                              span_location(routine->function->module->unit, *disposal->span),
                              message, "they go with it", help, &note, 1, RANK_LIKELY,
                              .object = field});
}

/* A release that leaves out many fields is of an object that is known to be empty, or a copy. */
static void judge_release(const Knowledge *knowledge, const Routine *routine,
                          const Disposal *disposal, Report *report) {
    enum { MOST_FORGOTTEN = 2 };
    links_judge(knowledge, routine, disposal, report);
    const Record *record = disposal->record;
    if (knowledge->table->holders.records[record->number].is_copied)
        return;
    if (skips_destructor(knowledge, routine, disposal)) {
        report_plain_release(knowledge, routine, disposal, report);
        return;
    }
    uint64_t forgotten = 0;
    for (uint32_t i = 0; i < MIN(record->member_count, MOST_MEMBERS); i++)
        forgotten |= (uint64_t)is_forgotten(knowledge, routine, &record->members[i]) << i;
    forgotten &= ~disposal->settled;
    for (uint32_t i = 0; i < MOST_MEMBERS && __builtin_popcountll(forgotten) <= MOST_FORGOTTEN; i++)
        if (forgotten >> i & 1)
            report_field(knowledge, routine, disposal, &record->members[i], report);
}

void fields_judge(const Knowledge *knowledge, const Routine *routine, const Disposal *disposals,
                  Report *report) {
    for (const Disposal *disposal = disposals; disposal; disposal = disposal->next)
        judge_release(knowledge, routine, disposal, report);
}
