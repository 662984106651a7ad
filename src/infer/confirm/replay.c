#include "infer/confirm/replay.h"

#include "infer/execute/analyse.h"

typedef struct {
    uint32_t width, depth;
    uint64_t extra_budget; /* beyond a multiple of what the search took */
} Attempt;

static const Attempt attempts[] = {{4, 4, 30000}, {24, 2, 100000}, {32, 0, 100000}};

static bool is_same_place(const Site *a, const Site *b) {
    return !a || !b ? a == b : a->span == b->span;
}

static bool is_same_fault(const Candidate *a, const Candidate *b) {
    bool are_reuses = (a->kind == CANDIDATE_STALE_USE || a->kind == CANDIDATE_SECOND_RELEASE) &&
                      (b->kind == CANDIDATE_STALE_USE || b->kind == CANDIDATE_SECOND_RELEASE);
    return (a->kind == b->kind || are_reuses) && is_same_place(a->site, b->site) &&
           a->place.slot == b->place.slot &&
           (is_same_place(candidate_cause(a), candidate_cause(b)) || a->object == b->object) &&
           (a->kind != CANDIDATE_DETACHED || a->object->slot == b->object->slot);
}

static void want_calls(Replay *replay, const Site *site) {
    for (; site; site = site->inner)
        index_map_put(&replay->wanted, (uintptr_t)site->span, 1);
}

/* The blocks from which a path can still come to one of the marked ones. */
static void mark_ancestors(const Walk *walk, bool *leads_on) {
    const Flow *flow = &walk->flow;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (uint32_t position = flow->count; position--;) {
            const Block *block = flow->nodes[position].block;
            for (uint32_t i = 0; !leads_on[position] && i < block_successor_count(block); i++)
                if (leads_on[flow->positions[block_successor(walk->unit, block, i).index]])
                    has_grown = leads_on[position] = true;
        }
    }
}

/* Some faults are seen by comparing all the returns, so no path may be left out. */
static bool needs_all_exits(const Candidate *candidate) {
    return candidate->kind == CANDIDATE_KEPT_ARGUMENT ||
           candidate->kind == CANDIDATE_KEPT_REFERENCE || candidate->kind == CANDIDATE_DANGLING;
}

static bool is_settled(const Trial *trial, bool lacked_memory) {
    return trial->verdict == VERDICT_REFUTED ||
           (trial->verdict == VERDICT_CONFIRMED &&
            (lacked_memory || !trial->candidate->lacks_memory));
}

/* False when there is nothing left to try. */
static bool aim(Walk *walk, const Trial *trials, const bool *lacked_memory, uint32_t count) {
    bool *leads_on = POOL_NEW(walk->pool, bool, walk->flow.count);
    bool is_directed = true, has_work = false;
    index_map_clear(&walk->replay->wanted);
    for (uint32_t i = 0; i < count; i++) {
        const Candidate *candidate = trials[i].candidate;
        if (is_settled(&trials[i], lacked_memory[i]))
            continue;
        has_work = true;
        want_calls(walk->replay, candidate->site);
        want_calls(walk->replay, candidate_cause(candidate));
        is_directed &= !needs_all_exits(candidate);
        leads_on[candidate->node - walk->flow.nodes] = true;
    }
    if (has_work)
        mark_ancestors(walk, leads_on);
    walk->replay->leads_on = is_directed ? leads_on : NULL;
    return has_work;
}

static uint32_t weakness(const Candidate *candidate) {
    return 2 * candidate->lacks_memory + !!(candidate->holding.flags & HELD_MAYBE_ABSENT);
}

/* A replay follows only the paths that lead to a fault; the search has seen the others. */
static void inherit_notes(const Term *object, const Term *searched) {
    Term *notes = term_notes(object);
    notes->was_given_up |= searched->was_given_up;
    notes->was_stored_in_loop |= searched->was_stored_in_loop;
    notes->release = searched->release ?: object->release;
}

static void judge(Trial *trial, const GPtrArray *seen, bool is_exhaustive) {
    for (guint i = 0; i < seen->len; i++) {
        const Candidate *witness = seen->pdata[i];
        if (!is_same_fault(trial->candidate, witness))
            continue;
        inherit_notes(witness->object, trial->candidate->object);
        if (trial->verdict != VERDICT_CONFIRMED || weakness(witness) < weakness(trial->candidate))
            *trial = (Trial){witness, VERDICT_CONFIRMED};
    }
    if (trial->verdict == VERDICT_DOUBTFUL && is_exhaustive)
        trial->verdict = VERDICT_REFUTED;
}

void replay_all(Walk *walk, Trial *trials, uint32_t count) {
    enum { STEPS_PER_SEARCH_STEP = 6 };
    uint64_t search_steps = walk->steps;
    bool *lacked_memory = POOL_NEW(walk->pool, bool, count);
    for (uint32_t i = 0; i < count; i++)
        lacked_memory[i] = trials[i].candidate->lacks_memory;
    Replay replay = {.prepared = g_ptr_array_new()};
    walk->stage = STAGE_REPLAY;
    walk->replay = &replay;
    for (size_t round = 0;
         round < G_N_ELEMENTS(attempts) && aim(walk, trials, lacked_memory, count); round++) {
        replay.width = attempts[round].width;
        replay.depth = attempts[round].depth;
        replay.is_partial = false;
        walk->budget = STEPS_PER_SEARCH_STEP * search_steps + attempts[round].extra_budget;
        bool is_whole;
        g_autoptr(GPtrArray) seen = walk_search(walk, &is_whole);
        for (uint32_t i = 0; i < count; i++) {
            if (!is_settled(&trials[i], lacked_memory[i]))
                judge(&trials[i], seen, is_whole && !replay.is_partial);
            lacked_memory[i] |= is_whole && !replay.is_partial;
        }
    }
    walk->replay = NULL;
    index_map_clear(&replay.wanted);
    index_map_clear(&replay.frames);
    g_ptr_array_unref(replay.prepared);
}
