#include "infer/confirm/latent.h"

#include "infer/domain/detach.h"
#include "infer/domain/path_condition.h"
#include "infer/domain/places.h"
#include "infer/execute/analyse.h"
#include "infer/summary/apply.h"

enum { MOST_LEVELS = 6, MOST_RELEASERS = 12 };

static const Ownership *entry_of(const Walk *walk, Slot slot) {
    return &walk->knowledge->table->slots[slot];
}

static uint32_t evidence_in(const Knowledge *knowledge, const Routine *routine, Slot slot) {
    return observations_of(knowledge->observations[routine->number], slot);
}

static bool is_excused_by_name(const Routine *routine, Evidence fault) {
    const char *name = routine->function ? routine->function->name : "";
    return fault == EVIDENCE_LEFT_STALE ? is_named_like_finaliser(name)
                                        : is_named_like_initialiser(name);
}

/* Is the place still broken when an entry point returns, or in a record that outlives all callers?
 */
static bool reaches_entry(const Knowledge *knowledge, const Routine *routine, Slot slot,
                          Evidence fault, int levels) {
    if (is_excused_by_name(routine, fault) || !levels)
        return false;
    if (evidence_in(knowledge, routine, slot) & EVIDENCE_OUT_OF_REACH || !routine->caller_count)
        return true;
    for (uint32_t i = 0; i < routine->caller_count; i++)
        if (routine->callers[i] != routine &&
            evidence_in(knowledge, routine->callers[i], slot) & fault &&
            reaches_entry(knowledge, routine->callers[i], slot, fault, levels - 1))
            return true;
    return false;
}

bool latent_is_possible(const Knowledge *knowledge, const Routine *routine) {
    Observations observations = knowledge->observations[routine->number];
    for (const Observation *at = observations.at; at < observations.at + observations.count; at++) {
        const Ownership *entry = &knowledge->table->slots[at->slot];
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

bool latent_is_excused(const Walk *walk, const Candidate *candidate) {
    const Knowledge *knowledge = walk->knowledge;
    const Term *object = candidate->object;
    if (candidate->kind == CANDIDATE_STALE_PLACE) {
        Slot slot = candidate->place.slot;
        return !is_named_here(walk, slot) ||
               !(is_restored_elsewhere(walk, candidate) ||
                 reaches_entry(knowledge, walk->routine, slot, EVIDENCE_LEFT_STALE, MOST_LEVELS));
    }
    if (candidate->kind != CANDIDATE_DETACHED)
        return false;
    if (candidate->holding.flags & HELD_BY_CALLEE)
        return true;
    if (candidate->holding.flags & HELD_EXISTS)
        return false;
    return (!object->a->was_read && object->a->kind != TERM_GLOBAL &&
            (writes_many_fields(candidate) || !object->a->is_input)) ||
           !reaches_entry(knowledge, walk->routine, object->slot, EVIDENCE_OVERWRITTEN,
                          MOST_LEVELS);
}

/* Follows the way to a place in another function's summary and to ours, field by field, back to
 * where theirs starts. Returns what its parameter must be for the two places to be one. */
static const Term *matching_argument(Walk *walk, const Term *theirs, Address ours,
                                     uint32_t *parameter) {
    for (;;) {
        if (theirs->kind != TERM_LOAD || theirs->slot != ours.slot)
            return NULL;
        if (theirs->a->kind == TERM_GLOBAL)
            return ours.base->kind == TERM_GLOBAL && ours.base->number == theirs->a->number
                       ? ours.base
                       : NULL;
        if (theirs->a->kind == TERM_PARAMETER) {
            *parameter = (uint32_t)theirs->a->number;
            return term_plus(&walk->terms, ours.base, (ours.offset - theirs->number) / 8);
        }
        if (ours.base->kind != TERM_LOAD)
            return NULL;
        theirs = theirs->a;
        ours = (Address){ours.base->a, (int32_t)ours.base->number, 0, ours.base->slot};
    }
}

/* Calls the other function on the state that this one leaves behind. */
static void try_second_call(Walk *walk, const Candidate *candidate, const Routine *other,
                            Latent *latent) {
    const Summary *summary = walk_summary_of(walk, other);
    const Term *record = NULL;
    uint32_t parameter = UINT32_MAX;
    for (uint32_t i = 0; !record && i < summary->term_count; i++)
        record = matching_argument(walk, &summary->terms[i], candidate->place, &parameter);
    if (!record)
        return;
    uint32_t count = other->function->body->parameter_count;
    const Type *nothing = walk_type(walk, (TypeId){0});
    Actual *actuals = POOL_NEW(walk->pool, Actual, count);
    for (uint32_t i = 0; i < count; i++)
        actuals[i] =
            (Actual){i == parameter ? record : term_unknown(&walk->terms), .type = nothing};
    Call call = {other->function,
                 unit_type(other->function->module->unit, other->function->symbol->type), actuals,
                 count, .result_type = nothing};
    State *state = state_copy(&walk->states, candidate->state);
    /* What the search has forgotten must not hide the stale pointer from the second call. */
    Holding *holding = state_holding(state, candidate->object);
    holding->aliased_slots = 0;
    holding->flags |= HELD_RELEASED;
    walk_move_to(walk, NULL, candidate->site->span);
    call_summary(walk, state, &call, summary);
    g_autoptr(GPtrArray) seen = walk_take_candidates(walk);
    for (guint i = 0; i < seen->len; i++) {
        const Candidate *second = seen->pdata[i];
        bool is_release = second->kind == CANDIDATE_SECOND_RELEASE;
        if (second->object != candidate->object || !second->site->inner ||
            (latent->other_half && (latent->releases_again || !is_release)))
            continue;
        latent->other_half = second->site->inner;
        latent->releases_again = is_release;
    }
}

static Latent judge_stale_place(Walk *walk, const Candidate *candidate) {
    const Ownership *entry = entry_of(walk, candidate->place.slot);
    Latent latent = {0};
    if (entry->released.routine)
        try_second_call(walk, candidate, entry->released.routine, &latent);
    int tried = 0;
    for (const Releaser *each = entry->releasers;
         each && !latent.other_half && tried++ < MOST_RELEASERS; each = each->next)
        try_second_call(walk, candidate, each->witness.routine, &latent);
    if (!latent.other_half)
        latent.doubt =
            "no function was seen to trip over it; a count or a flag may retire the place";
    else if (!is_restored_elsewhere(walk, candidate) &&
             latent.other_half->function == walk->function && entry->mode != MODE_LINKS &&
             !entry->releasers->next)
        latent.doubt = "it may be meant to be called only once";
    return latent;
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
    if (is_unlinked || (candidate->lacks_memory && object->replacement == walk->terms.zero &&
                        candidate->holding.flags & HELD_EXISTS))
        return latent;
    if (entry->evidence & EVIDENCE_COPIED) {
        latent.doubt = "the place may also hold what another owns";
    } else if (!(candidate->holding.flags & HELD_EXISTS)) {
        bool is_new = object->replacement->root->kind == TERM_FRESH;
        bool is_filled_elsewhere = entry->giver_count > is_new || entry->evidence & EVIDENCE_BORN;
        if (!is_filled_elsewhere || !is_new)
            latent.doubt = "the place may always be empty here";
    }
    return latent;
}

Latent latent_judge(Walk *walk, const Candidate *candidate) {
    if (latent_is_excused(walk, candidate))
        return (Latent){.is_excused = true};
    if (candidate->kind == CANDIDATE_STALE_PLACE)
        return judge_stale_place(walk, candidate);
    return candidate->kind == CANDIDATE_DETACHED ? judge_detached(walk, candidate) : (Latent){0};
}
