#include "infer/confirm/callers.h"

#include "infer/confirm/replay.h"
#include "infer/execute/analyse.h"
#include "ownership/fates.h"
#include "ownership/rules.h"

enum { MOST_LEVELS = 6, MOST_REPLAYED_LEVELS = 3, MOST_REPLAYS = 6, DEAREST_CALLER = 5000 };

static uint32_t evidence_in(const Knowledge *knowledge, const Routine *routine, Slot slot) {
    knowledge_consult(knowledge, DEPENDS_ON_CALLERS, routine->number);
    return observations_of(knowledge->observations[routine->number], slot);
}

static bool is_excused_by_name(const Routine *routine, Evidence fault) {
    const char *name = routine->function ? name_within_file(routine->function) : "";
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

bool callers_leave_broken(const Knowledge *knowledge, const Routine *routine, Slot slot,
                          Evidence fault) {
    return reaches_entry(knowledge, routine, slot, fault, MOST_LEVELS);
}

static bool may_release_slot(const Knowledge *knowledge, const Routine *routine, Slot slot,
                             int depth) {
    for (const Releaser *each = knowledge_entry(knowledge, slot)->releasers; each;
         each = each->next)
        if (each->witness.routine == routine)
            return true;
    knowledge_consult(knowledge, DEPENDS_ON_BODY, routine->number);
    for (uint32_t i = 0; depth && i < routine->callee_count; i++) {
        const Routine *callee = routine->callees[i];
        if ((!callee->function || is_named_like_finaliser(callee->function->name)) &&
            may_release_slot(knowledge, callee, slot, depth - 1))
            return true;
    }
    return false;
}

typedef enum { NEXT_NOTHING, NEXT_REPAIRS, NEXT_RELEASES } Next;

/* What a caller does first about the slot, once the call has failed. */
static Next next_after(const Knowledge *knowledge, const Text *text, const Statement *call,
                       Failure failure) {
    g_autofree bool *is_reached = g_new0(bool, text->body->blocks.count);
    blocks_after(text, call, &failure.result, is_reached);
    for (const Statement *at = call + 1; at < text->end; at++) {
        const Block *block = text->blocks[at - text->first];
        if (block != text->blocks[call - text->first] &&
            !is_reached[text_block_number(text, block)])
            continue;
        const Routine *callee =
            at->kind == STATEMENT_CALL ? calls_callee(knowledge->graph, text->module, at) : NULL;
        if (callee && may_release_slot(knowledge, callee, failure.slot, MOST_REPLAYED_LEVELS))
            return NEXT_RELEASES;
        if (at->target.index &&
            place_slot(knowledge->program, text->module, at->target) == failure.slot)
            return NEXT_REPAIRS;
    }
    return NEXT_NOTHING;
}

static bool releases_next(const Knowledge *knowledge, const Routine *routine, Failure failure,
                          int levels) {
    knowledge_consult(knowledge, DEPENDS_ON_CALLERS, routine->number);
    if (!levels || is_excused_by_name(routine, EVIDENCE_OVERWRITTEN))
        return false;
    for (uint32_t i = 0; i < routine->caller_count; i++) {
        const Routine *caller = routine->callers[i];
        const Text *text = caller->function ? knowledge_text(knowledge, caller->function) : NULL;
        Next next = NEXT_NOTHING;
        for (const Statement *at = text ? text->first : NULL; text && at < text->end && !next; at++)
            if (at->kind == STATEMENT_CALL &&
                calls_callee(knowledge->graph, text->module, at) == routine)
                next = next_after(knowledge, text, at, failure);
        if (next ? next == NEXT_RELEASES
                 : caller != routine && releases_next(knowledge, caller, failure, levels - 1))
            return true;
    }
    return false;
}

bool callers_release_next(const Knowledge *knowledge, const Routine *routine, Failure failure) {
    return releases_next(knowledge, routine, failure, MOST_REPLAYED_LEVELS) &&
           rule_is_on(RULE_CLEANS_UP_AFTER);
}

typedef struct {
    const Walk *origin;
    const Span *release;
    const Routine *chain[MOST_REPLAYED_LEVELS + 1]; /* from the faulty function up */
    uint32_t replays_left;
    Pool *scratch;
    Sequel sequel;
} Ascent;

static bool leads_through(const Site *site, const Span *span) {
    while (site && site->span != span)
        site = site->inner;
    return site;
}

/* Returns whether the place is still stale when the caller returns, and only its callers can mend
 * it. */
static bool replay_caller(Ascent *ascent, uint32_t level) {
    const Knowledge *knowledge = ascent->origin->knowledge;
    const Routine *caller = ascent->chain[level];
    Walk walk;
    Replay replay;
    walk_open(&walk, knowledge, caller, ascent->scratch);
    replay_open(&walk, &replay);
    replay_restart(&walk, knowledge->costs[caller->number]);
    for (uint32_t i = 0; i < level; i++)
        index_map_put(&replay.wanted, (uintptr_t)ascent->chain[i]->function, 1);
    bool is_whole, is_passed_on = false;
    g_autoptr(GPtrArray) seen = walk_search(&walk, &is_whole);
    for (guint i = 0; i < seen->len && ascent->sequel.kind != SEQUEL_TRIPS; i++) {
        const Candidate *next = seen->pdata[i];
        if (candidate_is_leak(next) || !leads_through(next->earlier, ascent->release) ||
            next->needs)
            continue;
        if (next->kind == CANDIDATE_STALE_USE || next->kind == CANDIDATE_SECOND_RELEASE) {
            Site site = {caller->function, next->site->span, NULL, NULL};
            ascent->sequel =
                (Sequel){SEQUEL_TRIPS, pool_copy(ascent->origin->pool, &site, sizeof site),
                         next->kind == CANDIDATE_SECOND_RELEASE};
        } else if (next->kind == CANDIDATE_STALE_PLACE &&
                   !is_excused_by_name(caller, EVIDENCE_LEFT_STALE)) {
            is_passed_on =
                caller->caller_count && term_outermost(next->place.base)->kind == TERM_PARAMETER;
            ascent->sequel.kind = is_passed_on ? ascent->sequel.kind : SEQUEL_SURVIVES;
        }
    }
    replay_close(&walk);
    walk_close(&walk);
    return is_passed_on;
}

static void ascend(Ascent *ascent, uint32_t level) {
    const Routine *callee = ascent->chain[level - 1];
    for (uint32_t i = 0; i < callee->caller_count && ascent->replays_left && !ascent->sequel.kind;
         i++) {
        const Routine *caller = ascent->chain[level] = callee->callers[i];
        if (!caller->function || caller == callee ||
            ascent->origin->knowledge->costs[caller->number] > DEAREST_CALLER)
            continue;
        ascent->replays_left--;
        if (replay_caller(ascent, level) && level < MOST_REPLAYED_LEVELS)
            ascend(ascent, level + 1);
    }
}

Sequel callers_replay(const Walk *walk, const Candidate *candidate) {
    Ascent ascent = {walk, candidate->earlier->span, {walk->routine}, MOST_REPLAYS, pool_new(),
                     {0}};
    ascend(&ascent, 1);
    pool_free(ascent.scratch);
    return ascent.sequel;
}
