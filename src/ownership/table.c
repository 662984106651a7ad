#include "ownership/table.h"

#include "ir/annotation.h"

bool member_leads_back(const Member *member) {
    const Record *target = pointee_record(member->module, member->field->type);
    for (uint32_t i = 0; target && i < target->member_count; i++) {
        const Member *back = &target->members[i];
        TypeId type =
            member_type(back)->kind == TYPE_ARRAY ? member_type(back)->target : back->field->type;
        /* The macros of <sys/queue.h> keep a node's links in a record of their own. */
        if (pointee_record(back->module, type) == member->record ||
            member_record(back) == member->record)
            return true;
    }
    return false;
}

bool record_is_node(const Record *record) {
    for (uint32_t i = 0; record && i < record->member_count; i++) {
        const Member *member = &record->members[i];
        const Member *link = member_record(member) && member_record(member)->member_count
                                 ? member_record(member)->members
                                 : member;
        if (pointee_record(link->module, link->field->type) == record)
            return true;
    }
    return false;
}

static void add_observation(OwnershipTable *table, const Routine *routine,
                            const Observation *observation, Pool *pool) {
    Ownership *entry = &table->slots[observation->slot];
    entry->evidence |= observation->evidence;
    if (observation->given && !entry->giver_count++)
        entry->given = (Witness){routine, observation->given};
    if (!observation->released)
        return;
    Releaser releaser = {{routine, observation->released}, entry->releasers};
    entry->releasers = pool_copy(pool, &releaser, sizeof releaser);
    /* A destructor shows it best. */
    if (!entry->released.routine ||
        (is_named_like_release(routine->function->name) &&
         !is_named_like_release(entry->released.routine->function->name)))
        entry->released = releaser.witness;
}

static bool take_annotation(Ownership *entry, const Unit *unit, TypeId type) {
    Role role = unit->has_annotations ? annotation_read(unit, type).role : ROLE_NONE;
    if (role != ROLE_OWN && role != ROLE_REF && role != ROLE_MUT)
        return false;
    entry->mode = role == ROLE_OWN ? MODE_OWNS : MODE_BORROWS;
    entry->confidence = CONFIDENCE_DECLARED;
    return true;
}

static void weigh(Ownership *entry, const Member *member) {
    Evidence evidence = entry->evidence;
    bool is_given = evidence & EVIDENCE_GIVEN || entry->uses & FIELD_MADE;
    bool is_released = evidence & (EVIDENCE_RELEASED | EVIDENCE_RESIZED);
    bool is_foreign = evidence & (EVIDENCE_LENT | EVIDENCE_SHARED);
    bool is_array = member && member_type(member)->kind == TYPE_ARRAY;
    entry->owns_elements = evidence & EVIDENCE_ELEMENTS &&
                           (is_array ? is_released : entry->uses & FIELD_ELEMENTS_GONE);
    entry->confidence = is_given && is_released ? CONFIDENCE_HIGH : CONFIDENCE_LOW;
    if (member && member_leads_back(member))
        entry->mode = is_released ? MODE_LINKS : MODE_BORROWS;
    else if (is_released && (is_foreign || (member && member->record->type->kind == TYPE_UNION)))
        entry->mode = MODE_OWNS_SOMETIMES;
    else if (is_released)
        entry->mode = evidence & EVIDENCE_DROPPED ? MODE_COUNTS : MODE_OWNS;
    else if (is_foreign || evidence & EVIDENCE_COPIED)
        entry->mode = entry->uses & FIELD_RELEASED ? MODE_UNKNOWN : MODE_BORROWS;
    else if (is_given)
        entry->mode = MODE_OWNS; /* for nothing else holds its objects */
}

const OwnershipTable *table_solve(const EffectTable *effects, const Observations *observations,
                                  const bool *gives, Pool *pool) {
    const CallGraph *graph = effects->graph;
    const Program *program = graph->program;
    OwnershipTable *table = POOL_NEW(pool, OwnershipTable, 1);
    *table = (OwnershipTable){POOL_NEW(pool, Ownership, slot_count(program)),
                              holders_find(effects, gives, pool)};
    for (uint32_t i = 0; i < graph->routine_count; i++)
        for (uint32_t j = 0; j < observations[i].count; j++)
            add_observation(table, graph->routines[i], &observations[i].at[j], pool);
    for (Slot slot = 1; slot < slot_count(program); slot++) {
        Ownership *entry = &table->slots[slot];
        const Member *member = slot_member(program, slot);
        const Entity *global = slot_global(program, slot);
        entry->uses = table->holders.fields[slot];
        if (member ? !take_annotation(entry, member->module->unit, member->field->type)
                   : !global->symbol->is_function &&
                         !take_annotation(entry, global->module->unit, global->symbol->type))
            weigh(entry, member);
    }
    return table;
}
