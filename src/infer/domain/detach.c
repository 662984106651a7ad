#include "infer/domain/detach.h"

#include "infer/domain/memory.h"
#include "infer/domain/path_condition.h"

enum { DESCRIPTOR_BITS = 32 };

bool is_next_node(const Walk *walk, const Term *value, const Term *node) {
    const Member *link = value->kind == TERM_LOAD && value->a == node
                             ? slot_member(walk->program, value->slot)
                             : NULL;
    return link && value->is_pointer && member_leads_back(link);
}

/* Might this path have released the value, or have it under a name that we do not know? */
static bool is_dealt_with(const Walk *walk, const State *state, const Term *old) {
    const Holding *holding = state_holding(state, old);
    const Term *record = old->a->root, *outermost = term_outermost(record);
    uint32_t harmless =
        HELD_USED | HELD_SURELY_USED | HELD_HAVOCKED | HELD_DRAINED | HELD_CLOBBERED;
    if (is_absent(state, old) || slots_have(&walk->forgotten, old->slot) ||
        (holding && (holding->references || holding->flags & ~harmless)) ||
        state_flags(state, record) & (HELD_DRAINED | HELD_RELEASED))
        return true;
    EACH(const Fact, fact, state->facts)
        if (fact->term->kind == TERM_BINARY && fact->term->detail == OPERATOR_EQUAL &&
            (fact->term->a == old || fact->term->b == old) && range_is(fact->range, 1))
            return true;
    /* A callee may have released it in a way that its summary does not list. */
    return old->slot && slots_have(&walk->taken_by_callees, old->slot) &&
           (state_flags(state, outermost) & (HELD_CLOBBERED | HELD_ESCAPED) || !old->is_input ||
            outermost->kind == TERM_GLOBAL);
}

static bool may_own(const Walk *walk, Slot slot, bool is_unlinked) {
    const Ownership *entry = &walk->knowledge->table->slots[slot];
    return is_unlinked ? entry->mode == MODE_LINKS : ownership_is_sure(entry);
}

void detach_old_value(Walk *walk, State *state, Address address, const Term *value) {
    const Term *record = address.base;
    bool is_new = value->root->kind == TERM_FRESH && state_flags(state, value->root) & HELD_OWNED;
    if (term_is_private(record->root)) {
        if (is_new && record->kind == TERM_FRESH)
            walk_add_evidence(walk, address.slot, EVIDENCE_BORN);
        return;
    }
    bool is_descriptor = address.bits == DESCRIPTOR_BITS && is_new;
    if (record != record->root || record->depth >= DEEPEST_TERM || record->has_fresh ||
        (address.bits != POINTER_BITS && !is_descriptor) ||
        state_cell(state, record, address.offset) || state_fill(state, record, address.offset))
        return;
    const Term *old = term_load(&walk->terms, record, address.offset, address.slot);
    bool is_unlinked = is_next_node(walk, value, old);
    Slot slot = is_unlinked ? value->slot : address.slot;
    bool exists =
        is_unlinked || state_flags(state, old) & HELD_SURELY_USED ||
        (is_descriptor ? range_of(state, old).low >= 0 : !range_has(range_of(state, old), 0));
    /* Whoever resizes a block owns it, whatever the table says. */
    bool is_resized =
        value == walk->terms.zero && state->lacks_memory && walk->statement &&
        !walk->is_applying_writes &&
        text_replaces_argument(knowledge_text(walk->knowledge, walk->function), walk->statement);
    if ((!slot && !is_resized) || value->root == old || is_dealt_with(walk, state, old) ||
        (!value->is_pointer && !is_new && value != walk->terms.zero))
        return;
    if (walk->stage == STAGE_SUMMARY) {
        walk->has_leads |= is_resized;
        bool is_reached = term_outermost(record)->kind == TERM_PARAMETER;
        walk_add_evidence(walk, slot,
                          EVIDENCE_OVERWRITTEN | (is_reached ? 0 : EVIDENCE_OUT_OF_REACH));
        return;
    }
    /* A cursor moves along a list without taking anything out. */
    if ((!is_resized && !may_own(walk, slot, is_unlinked)) ||
        (is_unlinked && address.slot != slot && (address.slot || record->kind == TERM_PARAMETER) &&
         !(walk->knowledge->table->slots[address.slot].evidence & EVIDENCE_RELEASED)))
        return;
    term_notes(old)->is_pointer = !is_descriptor;
    term_notes(old)->replacement = value;
    if (!old->place.index && !walk->caller && walk->statement)
        term_notes(old)->place = walk->is_applying_writes ? (PlaceId){0} : walk->statement->target;
    Holding *holding = walk_hold(walk, state, old);
    holding->flags |= HELD_DETACHED | (exists || is_resized ? HELD_EXISTS : 0);
    holding->change = walk_site(walk, NULL);
    holding->flags |= walk->is_applying_writes || walk->caller ? HELD_BY_CALLEE : 0;
    holding->changed_at = walk->stamp;
}
