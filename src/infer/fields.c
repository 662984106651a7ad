#include "infer/fields.h"

#include "infer/facts.h"
#include "infer/names.h"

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

void fields_note_disposals(Walk *walk, const State *state, const Call *call) {
    for (uint32_t i = 0; i < call->count; i++) {
        const Actual *actual = &call->arguments[i];
        const Term *object = actual->value;
        const Holding *holding = actual->pointee && actual->pointee->kind == TYPE_STRUCT
                                     ? state_holding(state, object)
                                     : NULL;
        if (!holding ||
            (holding->flags & (HELD_RELEASED | HELD_MOVED | HELD_DRAINED)) != HELD_RELEASED ||
            holding->changed_at != walk->stamp || object->kind == TERM_FRESH ||
            walk_type(walk, actual->type->target)->kind != TYPE_VOID)
            continue;
        const Record *record = walk->module->records[actual->pointee - walk->unit->types];
        if (!record)
            continue;
        Disposal *disposal = walk->disposals;
        while (disposal && disposal->span != walk->span)
            disposal = disposal->next;
        if (!disposal)
            disposal = walk->disposals = pool_copy(
                walk->pool, &(Disposal){record, walk->span, object->name, 0, walk->disposals},
                sizeof *disposal);
        disposal->settled |= empty_members(walk, state, object, record);
    }
}

static bool is_emptied(const State *state, const Holding *holding, bool *is_left_dangling) {
    const Term *object = holding->object;
    if (!(holding->flags & HELD_RELEASED) || object->kind != TERM_LOAD ||
        state_flags(state, object->a->root) & HELD_RELEASED)
        return false;
    const Cell *cell = state_cell(state, object->a, (int32_t)object->number);
    *is_left_dangling |= !cell;
    return !cell || cell->value->kind == TERM_CONSTANT;
}

void fields_note_teardown(Walk *walk, const State *exit) {
    enum { FEWEST_FIELDS = 3 };
    int count = 0;
    bool is_left_dangling = false;
    EACH(const Holding, holding, exit->holdings)
        count += is_emptied(exit, holding, &is_left_dangling);
    EACH(const Holding, holding, exit->holdings) {
        is_left_dangling = false;
        if (is_emptied(exit, holding, &is_left_dangling) &&
            !(holding->change && holding->change->inner) + (count >= FEWEST_FIELDS) +
                    is_left_dangling >=
                2)
            walk_testify(walk, holding->object->slot, EVIDENCE_TORN);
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

static bool leads_back(const Member *member) {
    const Record *target = pointee_record(member->module, member->field->type);
    for (uint32_t i = 0; target && i < target->member_count; i++)
        if (pointee_record(target->members[i].module, target->members[i].field->type) ==
            member->record)
            return true;
    return false;
}

bool fields_owns(const Knowledge *knowledge, const Member *member) {
    uint8_t evidence = knowledge->evidence[member_slot(member)];
    return (evidence & (EVIDENCE_GIVEN | EVIDENCE_RELEASED | EVIDENCE_LENT | EVIDENCE_SHARED)) ==
               (EVIDENCE_GIVEN | EVIDENCE_RELEASED) &&
           is_typed_pointer(member) && member->record->type->kind == TYPE_STRUCT &&
           !leads_back(member);
}

/* A field that nothing releases owns all the same if it gets new objects that nothing else holds.
 */
static bool is_sole_holder(const Knowledge *knowledge, const Member *member) {
    return knowledge->evidence[member_slot(member)] == EVIDENCE_GIVEN && is_typed_pointer(member) &&
           !leads_back(member);
}

static bool may_take(const Knowledge *knowledge, const Routine *routine, Slot slot) {
    const Summary *summary = knowledge->summaries[routine->number][PASSES - 1];
    return summary->is_cautious || slots_have(summary->takes, slot);
}

/* The field may be emptied by the function itself, or by a caller before the call. */
static bool is_taken_care_of(const Knowledge *knowledge, const Routine *routine,
                             const Member *member) {
    if (may_take(knowledge, routine, member_slot(member)))
        return true;
    for (uint32_t i = 0; i < routine->caller_count; i++)
        if (routine->callers[i]->function &&
            may_take(knowledge, routine->callers[i], member_slot(member)))
            return true;
    return false;
}

void fields_judge(const Knowledge *knowledge, const Routine *routine, const Disposal *disposals,
                  Report *report) {
    for (const Disposal *disposal = disposals; disposal; disposal = disposal->next) {
        const Record *record = disposal->record;
        for (uint32_t i = 0; i < MIN(record->member_count, MOST_MEMBERS); i++) {
            const Member *member = &record->members[i];
            bool is_released = fields_owns(knowledge, member);
            if (disposal->settled >> i & 1 ||
                knowledge->evidence[member_slot(member)] & EVIDENCE_TORN ||
                !(is_released || is_sole_holder(knowledge, member)) ||
                is_taken_care_of(knowledge, routine, member))
                continue;
            g_autofree char *whole = disposal->name ? g_strdup_printf("`%s`", disposal->name)
                                                    : g_strdup_printf("a `%s`", record->name);
            g_autofree char *message = g_strdup_printf(
                "%s is released without what its field `%s` owns", whole, member->name);
            g_autofree char *help = g_strdup_printf("release `%s` first", member->name);
            Note note = {
                span_location(member->module->unit, member->field->span),
                is_released
                    ? "the program gives this field new objects, and elsewhere releases them"
                    : "the program gives this field new objects, and nothing else holds them"};
            report_finding(
                report,
                &(Finding){"leak", routine->function->name,
                           span_location(routine->function->module->unit, *disposal->span), message,
                           "the field goes with it", help, &note, 1, RANK_LIKELY, 0});
        }
    }
}
