#include "infer/confirm/latent.h"

#include "infer/confirm/callers.h"
#include "infer/confirm/replay.h"
#include "infer/confirm/suspects.h"
#include "infer/domain/detach.h"
#include "infer/domain/path_condition.h"
#include "infer/domain/places.h"
#include "infer/execute/analyse.h"
#include "infer/execute/inline.h"
#include "ownership/rules.h"

enum { MOST_RELEASERS = 4 };

static const Ownership *entry_of(const Walk *walk, Slot slot) {
    return knowledge_entry(walk->knowledge, slot);
}

bool latent_is_possible(const Knowledge *knowledge, const Routine *routine) {
    Observations observations = knowledge->observations[routine->number];
    for (const Observation *at = observations.at; at < observations.at + observations.count; at++) {
        const Ownership *entry = &knowledge->table->slots[at->slot];
        if (at->evidence & EVIDENCE_ALIASED && entry->evidence & EVIDENCE_RELEASED &&
            entry->mode != MODE_LINKS)
            return true;
        if (at->is_named && (at->evidence & EVIDENCE_LEFT_STALE ||
                             (at->evidence & EVIDENCE_OVERWRITTEN &&
                              (ownership_is_sure(entry) || entry->mode == MODE_LINKS))))
            return true;
    }
    return false;
}

static bool is_named_here(const Walk *walk, Slot slot) {
    Observations observations = walk->knowledge->observations[walk->routine->number];
    for (uint32_t i = 0; i < observations.count; i++)
        if (observations.at[i].slot == slot)
            return observations.at[i].is_named;
    return false;
}

/* Does another return leave the place as it should be, after the same release? */
static bool is_restored_elsewhere(const Walk *walk, const Candidate *candidate) {
    Address place = candidate->place;
    for (const Exit *exit = walk->search_exits; exit; exit = exit->next) {
        const Cell *cell = state_cell(exit->state, place.base, place.offset);
        const Holding *holding = state_holding(exit->state, candidate->object);
        if (cell && !(state_flags(exit->state, cell->value->root) & HELD_RELEASED) && holding &&
            holding->change && holding->change->span == candidate->earlier->span)
            return true;
    }
    return false;
}

static bool writes_many_fields(const Candidate *candidate) {
    enum { MANY = 3 };
    int count = 0;
    EACH(const Cell, cell, candidate->state->cells)
        count += cell->base == candidate->object->a;
    return count >= MANY;
}

/* We do not see a library take a node off its list. */
static bool is_in_library_node(const Walk *walk, const Candidate *candidate) {
    const Member *member = slot_member(walk->program, candidate->place.slot);
    return member &&
           (member->record->type->is_from_system ||
            g_str_has_prefix(unit_string(member->module->unit, member->field->span.file),
                             "/usr/include/")) &&
           rule_is_on(RULE_LIBRARY_NODE);
}

static bool is_suspect(const Walk *walk, const Candidate *candidate) {
    const Statement *call = NULL;
    do
        call = suspects_next(walk->knowledge, walk->routine, call);
    while (call && &call->span != candidate->earlier->span);
    return call;
}

/* A `close` or a `stop` for users to call, which returns at once when there is nothing to do. */
static bool expects_more_calls(const Walk *walk, const Candidate *candidate) {
    const Block *entry = walk->flow.nodes->block;
    const Place *tested = entry->exit == EXIT_BRANCH && entry->a.kind == OPERAND_PLACE
                              ? unit_place(walk->unit, entry->a.place)
                              : NULL;
    if (!tested || walk->routine->caller_count || is_named_like_destructor(walk->function->name) ||
        place_slot(walk->program, walk->module, entry->a.place) != candidate->place.slot)
        return false;
    const Block *if_empty =
        body_block(walk->unit, walk->body,
                   entry->operation == OPERATOR_EQUAL ? entry->next : entry->otherwise);
    return if_empty->exit == EXIT_RETURN && if_empty != candidate->node->block;
}

bool latent_is_excused(const Walk *walk, const Candidate *candidate) {
    const Knowledge *knowledge = walk->knowledge;
    const Term *object = candidate->object;
    if (candidate->kind == CANDIDATE_STALE_PLACE)
        return (!is_named_here(walk, candidate->place.slot) && !is_suspect(walk, candidate)) ||
               is_in_library_node(walk, candidate) ||
               /* The borrow checker has a proof or a fault for these. */
               entry_of(walk, candidate->place.slot)->confidence == CONFIDENCE_DECLARED ||
               (is_named_like_finaliser(walk->function->name) &&
                !is_restored_elsewhere(walk, candidate) && !expects_more_calls(walk, candidate));
    if (candidate->kind == CANDIDATE_TWO_OWNERS)
        return walk->routine->caller_count && candidate->place.base->kind != TERM_FRESH;
    if (candidate->kind != CANDIDATE_DETACHED)
        return false;
    if (candidate->holding.flags & HELD_BY_CALLEE)
        return true;

    if (candidate->holding.flags & HELD_EXISTS)
        return false;
    /* Only the order of calls says whether any other place is full, and we do not know that. */
    const Ownership *entry = entry_of(walk, object->slot);
    bool is_full = (entry->evidence & EVIDENCE_BORN || entry->giver_count > 1) &&
                   is_named_like_setter(name_within_file(walk->function));
    return !is_full || !object->a->is_input || object->replacement->root->kind != TERM_FRESH ||
           (!object->a->was_read && writes_many_fields(candidate)) ||
           !callers_leave_broken(knowledge, walk->routine, object->slot, EVIDENCE_OVERWRITTEN);
}

/* The record that holds the place, or one that leads to it, if it is of that type; else NULL. */
static const Term *record_of_type(Walk *walk, Address place, const Record *wanted) {
    for (const Member *member; (member = slot_member(walk->program, place.slot));) {
        if (member->record == wanted)
            return term_plus(&walk->terms, place.base,
                             (place.offset - (int64_t)member->field->bit_offset) / 8);
        for (uint32_t i = 0; wanted && i < wanted->member_count; i++)
            if (member_record(&wanted->members[i]) == member->record &&
                (int64_t)(wanted->members[i].field->bit_offset + member->field->bit_offset) ==
                    place.offset)
                return place.base;
        if (place.base->kind != TERM_LOAD)
            break;
        place = (Address){place.base->a, (int32_t)place.base->number, 0, place.base->slot};
    }
    return NULL;
}

/* Calls another function with the record that holds the place. Returns the states after that. */
static State *call_on_place(Walk *walk, State *state, Address place, const Routine *other) {
    const Entity *function = other->function;
    const Unit *unit = function->module->unit;
    uint32_t count = function->body->parameter_count;
    Actual *actuals = POOL_NEW(walk->pool, Actual, count);
    bool can_reach = term_outermost(place.base)->kind == TERM_GLOBAL;
    for (uint32_t i = 0; i < count; i++) {
        TypeId type = body_local(unit, function->body, (LocalId){FIRST_PARAMETER + i})->type;
        const Term *record =
            can_reach ? NULL : record_of_type(walk, place, pointee_record(function->module, type));
        actuals[i].value = record ? record : term_unknown(&walk->terms);
        can_reach |= record != NULL;
    }
    return can_reach ? call_inline(walk, state,
                                   &(Call){function, .arguments = actuals, .count = count}, other)
                     : NULL;
}

/* A copy of the state that the function leaves behind, ready for another to run on. */
static State *state_after(Walk *walk, const Candidate *candidate, const Routine *other) {
    State *state = state_copy(&walk->states, candidate->state);
    state->aliased_slots = 0;
    walk_hold(walk, state, candidate->object)->aliased_slots = 0;
    replay_restart(walk, walk->knowledge->costs[other->number]);
    walk_move_to(walk, NULL, candidate->site->span);
    return state;
}

static void take_other_half(Walk *walk, const Candidate *candidate, Latent *latent) {
    g_autoptr(GPtrArray) seen = walk_take_candidates(walk);
    for (guint i = 0; i < seen->len && !latent->other_half; i++) {
        const Candidate *second = seen->pdata[i];
        if (second->object != candidate->object || candidate_is_leak(second))
            continue;
        latent->other_half = second->site->inner;
        latent->releases_again = second->kind == CANDIDATE_SECOND_RELEASE;
    }
}

static void try_second_call(Walk *walk, const Candidate *candidate, const Routine *other,
                            Latent *latent) {
    State *state = state_after(walk, candidate, other);
    state_holding(state, candidate->object)->flags |= HELD_RELEASED;
    call_on_place(walk, state, candidate->place, other);
    take_other_half(walk, candidate, latent);
}

/* Runs the destructors of both places, each of which must release the object whatever happens. */
static Latent judge_two_owners(Walk *walk, const Candidate *candidate) {
    const Routine *first = entry_of(walk, candidate->other_place.slot)->released.routine;
    const Routine *second = entry_of(walk, candidate->place.slot)->released.routine;
    Latent latent = {0};
    if (!first || !second || first == walk->routine || second == walk->routine)
        return (Latent){.is_excused = true};
    State *after =
        call_on_place(walk, state_after(walk, candidate, first), candidate->other_place, first);
    for (State *next; after; after = next) {
        next = g_steal_pointer(&after->next);
        Holding *holding = state_holding(after, candidate->object);
        if (is_nothing(after, candidate->object) || is_nothing(after, candidate->other_place.base))
            continue;
        if (!holding || !(holding->flags & (HELD_RELEASED | HELD_DROPPED | HELD_ESCAPED)))
            latent.is_excused = true;
        if (!holding || candidate->place.base == candidate->other_place.base)
            continue;
        holding->aliased_slots = after->aliased_slots = 0;
        holding->flags |= HELD_RELEASED;
        call_on_place(walk, after, candidate->place, second);
    }
    take_other_half(walk, candidate, &latent);
    latent.is_excused |= !latent.other_half;
    return latent;
}

/* The function releases the field itself and fails, and a caller cleans up after that. */
static bool is_cleaned_up_after(Walk *walk, const Candidate *candidate) {
    const Cell *result = frame_result(walk, candidate->state);
    if (!result || result->value->kind != TERM_CONSTANT || candidate->earlier->inner ||
        !result->value->number != (function_result_type(walk->function)->kind == TYPE_POINTER))
        return false;
    return callers_release_next(walk->knowledge, walk->routine,
                                (Failure){candidate->place.slot, result->value->number});
}

static Latent judge_stale_place(Walk *walk, const Candidate *candidate) {
    Slot slot = candidate->place.slot;
    const Ownership *entry = entry_of(walk, slot);
    bool is_inconsistent =
        is_restored_elsewhere(walk, candidate) || expects_more_calls(walk, candidate);
    Latent latent = {.is_reached = is_cleaned_up_after(walk, candidate)};
    if (!is_inconsistent &&
        !callers_leave_broken(walk->knowledge, walk->routine, slot, EVIDENCE_LEFT_STALE)) {
        Sequel sequel = callers_replay(walk, candidate);
        if (sequel.kind == SEQUEL_TRIPS)
            return (Latent){false, NULL, sequel.site, sequel.releases_again, true};
        if (sequel.kind == SEQUEL_REPAIRED && !latent.is_reached)
            return (Latent){.is_excused = true};
    }
    if (entry->released.routine)
        try_second_call(walk, candidate, entry->released.routine, &latent);
    int tried = 0;
    for (const Releaser *each = entry->releasers;
         each && !latent.other_half && tried++ < MOST_RELEASERS; each = each->next)
        if (each->witness.routine != entry->released.routine)
            try_second_call(walk, candidate, each->witness.routine, &latent);
    /* Whoever walks the list comes upon a node that was made, linked and released in one go. */
    const Member *link = slot_member(walk->program, slot);
    bool is_new_node = candidate->object->kind == TERM_FRESH && candidate->object->name && link &&
                       record_is_node(pointee_record(link->module, link->field->type));
    if (is_new_node || expects_more_calls(walk, candidate))
        return latent;
    if (!latent.other_half)
        latent.doubt =
            "no function was seen to trip over it; a count or a flag may retire the place";
    else if (!latent.is_reached && walk->unit->is_kernel && rule_is_on(RULE_KERNEL_PROTOCOLS))
        latent.doubt = "another subsystem may set the order of calls";
    else if (!is_inconsistent && !latent.is_reached && candidate->earlier->inner &&
             latent.other_half->function == candidate->earlier->inner->function &&
             candidate->place.base->kind == TERM_GLOBAL)
        latent.doubt = "the clean-up may be meant to run only once";
    else if (!is_inconsistent && latent.other_half->function == walk->function &&
             (latent.releases_again || entry->given.routine == walk->routine))
        latent.doubt = "this may be meant to be its last call";
    return latent;
}

/* A node with two links is not taken out by one store. */
static bool leaves_other_links(const Walk *walk, const Candidate *candidate) {
    const Member *next = slot_member(walk->program, candidate->object->replacement->slot);
    bool has_other = false;
    for (const Member *link = next->record->members;
         link < next->record->members + next->record->member_count; link++) {
        if (link == next || pointee_record(link->module, link->field->type) != next->record)
            continue;
        has_other = true;
        EACH(const Cell, cell, candidate->state->cells)
            if (cell->slot == member_slot(link))
                return false;
    }
    return has_other && candidate->object->slot != member_slot(next);
}

static Latent judge_detached(Walk *walk, const Candidate *candidate) {
    const Term *object = candidate->object;
    bool is_unlinked = is_next_node(walk, object->replacement, object);
    const Ownership *entry = entry_of(walk, is_unlinked ? object->replacement->slot : object->slot);
    Latent latent = {0};
    if (entry->given.routine) {
        Site site = {entry->given.routine->function, entry->given.span, NULL, NULL};
        latent.other_half = pool_copy(walk->pool, &site, sizeof site);
    }
    if (is_unlinked && leaves_other_links(walk, candidate) && rule_is_on(RULE_CURSOR))
        latent.doubt = "no other link is changed, so the place may be a cursor that moves on";
    if (is_unlinked || (candidate->lacks_memory && object->replacement == walk->terms.zero &&
                        candidate->holding.flags & HELD_EXISTS))
        return latent;
    if (entry->evidence & EVIDENCE_COPIED)
        latent.doubt = "the place may also hold what another owns";
    return latent;
}

Latent latent_judge(Walk *walk, const Candidate *candidate) {
    if (latent_is_excused(walk, candidate))
        return (Latent){.is_excused = true};
    if (candidate->kind == CANDIDATE_STALE_PLACE)
        return judge_stale_place(walk, candidate);
    if (candidate->kind == CANDIDATE_TWO_OWNERS)
        return judge_two_owners(walk, candidate);
    return candidate->kind == CANDIDATE_DETACHED ? judge_detached(walk, candidate) : (Latent){0};
}
