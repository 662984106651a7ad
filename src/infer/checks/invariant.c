#include "infer/checks/invariant.h"

#include "infer/domain/candidates.h"
#include "infer/domain/memory.h"
#include "infer/domain/path_condition.h"
#include "infer/domain/places.h"
#include "ownership/rules.h"

static bool is_gone(const Holding *holding) {
    return holding && holding->change &&
           !(holding->flags & (HELD_UNSURE | HELD_HANDLE | HELD_MAYBE_ABSENT)) &&
           (holding->flags & HELD_RELEASED ||
            (holding->references < 0 && !(holding->flags & HELD_ESCAPED)));
}

/* A record that is passed by value is the callee's own copy. */
static bool is_copy(const Walk *walk, const Term *record) {
    return record->kind == TERM_PARAMETER && !walk->caller &&
           type_is_record(walk_type(
               walk, walk_declaration(walk, FIRST_PARAMETER + (uint32_t)record->number)->type));
}

static bool lives_on(const State *state, const Term *record) {
    if (record->kind == TERM_FRESH)
        return state_flags(state, record) & HELD_OWNED;
    if (!record->is_input && (!record->name || (record->source && term_is_private(record->source))))
        return false;
    for (const Term *each = record; each; each = term_parent(each))
        if (state_flags(state, each) & (HELD_RELEASED | HELD_DROPPED) || each->kind == TERM_LOCAL ||
            is_nothing(state, each))
            return false;
    return true;
}

static void check_place(Walk *walk, const State *state, const Holding *holding, Address place) {
    const Term *record = place.base;
    if (!place.slot || record != record->root || !lives_on(state, record) ||
        is_copy(walk, record) || slots_have(&walk->forgotten, place.slot) ||
        is_nothing(state, holding->object))
        return;
    if (walk->stage != STAGE_SUMMARY) {
        propose_stale_place(walk, state, holding->object, place);
        return;
    }
    bool is_reached = term_outermost(record)->kind == TERM_PARAMETER;
    walk_add_evidence(walk, place.slot,
                      EVIDENCE_LEFT_STALE | (is_reached ? 0 : EVIDENCE_OUT_OF_REACH));
}

/* Was the place that it was read from left as it was, for all that we can tell? */
static bool is_still_in_place(const Walk *walk, const State *state, const Holding *holding) {
    const Term *object = holding->object;
    return object->kind == TERM_LOAD && !state_cell(state, object->a, (int32_t)object->number) &&
           !state_fill(state, object->a, (int32_t)object->number) &&
           !slots_have(&walk->rewritten, object->slot) &&
           !(holding->aliased_slots & alias_bit(object->slot)) &&
           !(state_flags(state, object->a->root) & (HELD_ESCAPED | HELD_HAVOCKED));
}

/* An embedded record may be a copy that is never cleaned up. */
static bool releases_its_own(const Walk *walk, Address place) {
    const Ownership *entry = &walk->knowledge->table->slots[place.slot];
    const Member *member = slot_member(walk->program, place.slot);
    return member && (int64_t)member->field->bit_offset == place.offset &&
           entry->mode != MODE_LINKS &&
           (entry->evidence & (EVIDENCE_RELEASED | EVIDENCE_LENT)) == EVIDENCE_RELEASED;
}

/* Where the object was before the cell got it, if it is still there; else a place with no slot. */
static Address first_place(const Walk *walk, const State *state, const Cell *cell) {
    const Term *object = cell->value;
    if (object->kind == TERM_LOAD && object->a->kind == TERM_PARAMETER && object->a != cell->base &&
        is_still_in_place(walk, state, &(Holding){.object = object}))
        return (Address){object->a, (int32_t)object->number, cell->bits, object->slot};
    EACH(const Cell, other, state->cells)
        if (object->kind == TERM_FRESH && other->value == object && other->base == cell->base &&
            other->written_at < cell->written_at)
            return cell_address(other);
    return (Address){0};
}

static void check_owners(Walk *walk, const State *state, const Cell *cell) {
    const Holding *holding = state_holding(state, cell->value);
    if (!cell->slot || (cell->base->kind != TERM_PARAMETER && cell->base->kind != TERM_FRESH) ||
        !(cell->value->is_pointer || cell->bits == 32) ||
        (holding &&
         (holding->references || holding->flags & (HELD_RELEASED | HELD_ESCAPED | HELD_SHARED))))
        return;
    Address original = first_place(walk, state, cell);
    if (!original.slot || !lives_on(state, cell->base) || !lives_on(state, original.base) ||
        is_copy(walk, original.base) || is_nothing(state, cell->value) ||
        !rule_is_on(RULE_TWO_OWNERS))
        return;
    if (walk->stage == STAGE_SUMMARY)
        walk_add_evidence(walk, cell->slot, EVIDENCE_ALIASED);
    else if (releases_its_own(walk, cell_address(cell)) && releases_its_own(walk, original) &&
             walk->knowledge->table->slots[original.slot].confidence == CONFIDENCE_HIGH)
        propose_two_owners(walk, state, cell, original);
}

void invariant_check(Walk *walk, const State *state) {
    if (!walk->body)
        return;
    EACH(const Holding, holding, state->holdings) {
        const Term *object = holding->object;
        if ((holding->flags & (HELD_DETACHED | HELD_RELEASED | HELD_ESCAPED)) == HELD_DETACHED &&
            !holding->references && !state_count_holders(state, object))
            propose_detached(walk, state, holding);
        if (is_gone(holding) && is_still_in_place(walk, state, holding))
            check_place(walk, state, holding,
                        (Address){object->a, (int32_t)object->number, POINTER_BITS, object->slot});
    }
    const Cell *result = frame_result(walk, state);
    EACH(const Cell, cell, state->cells) {
        check_owners(walk, state, cell);
        const Holding *holding = state_holding(state, cell->value->root);
        if (!is_gone(holding) || !(holding->flags & HELD_RELEASED) ||
            is_nothing(state, cell->value))
            continue;
        if (cell != result)
            check_place(walk, state, holding, cell_address(cell));
        else if (cell->value->is_pointer &&
                 function_result_type(walk->function)->kind == TYPE_POINTER)
            propose_stale_result(walk, state, holding->object);
    }
}
