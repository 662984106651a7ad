#include "infer/confirm/replay.h"

#include "infer/confirm/bins.h"
#include "infer/confirm/directed.h"
#include "infer/execute/analyse.h"
#include "infer/execute/explore.h"

enum {
    FEW_BLOCKS = 30,
    WIDTH = 3,
    WIDE = 16,
    DEPTH = 4,
    BASE_STEPS = 15000,
    STEPS_PER_SEARCH_STEP = 2
};

/* Each replay goes through the whole function, so no more trials than this get their own. */
enum { MOST_TRIALS = 200 };

/* The trials that have one cause. */
typedef struct {
    Trial **trials;
    uint32_t count;
    bool is_choosy;
} Group;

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

/* Some faults are seen by comparing all the returns, so no path may be left out. */
static bool needs_all_exits(const Candidate *candidate) {
    return candidate->kind == CANDIDATE_KEPT_ARGUMENT ||
           candidate->kind == CANDIDATE_KEPT_REFERENCE || candidate->kind == CANDIDATE_DANGLING ||
           (candidate->kind == CANDIDATE_STALE_RESULT && candidate->pointer);
}

static uint32_t weakness(const Candidate *candidate) {
    return 4 * !!candidate->needs + 2 * candidate->lacks_memory +
           !!(candidate->holding.flags & HELD_MAYBE_ABSENT);
}

/* A replay follows only the paths that lead to a fault; the search has seen the others. */
static void inherit_notes(const Term *object, const Term *searched) {
    Term *notes = term_notes(object);
    notes->was_given_up |= searched->was_given_up;
    notes->was_stored_in_loop |= searched->was_stored_in_loop;
    notes->release = searched->release ?: object->release;
}

static void hear(Trial *trial, const Candidate *witness) {
    if (witness->is_tentative || !is_same_fault(trial->candidate, witness))
        return;
    inherit_notes(witness->object, trial->candidate->object);
    if (trial->verdict != VERDICT_CONFIRMED || weakness(witness) < weakness(trial->candidate))
        *trial = (Trial){witness, VERDICT_CONFIRMED};
}

static bool take_witnesses(Walk *walk, void *context) {
    const Group *group = context;
    bool are_all_seen = true;
    for (uint32_t i = 0; i < group->count; i++) {
        Trial *trial = group->trials[i];
        for (guint j = 0; j < walk->candidates->len; j++)
            hear(trial, walk->candidates->pdata[j]);
        are_all_seen &= trial->verdict == VERDICT_CONFIRMED ||
                        (group->is_choosy && trial->candidate->lacks_memory);
    }
    return are_all_seen;
}

static bool is_open(const Trial *trial) {
    return trial->verdict == VERDICT_DOUBTFUL;
}

typedef struct {
    bool is_choosy, is_hinted, is_thorough;
    uint32_t depth;
} Attempt;

static void aim_at(Walk *walk, const Candidate *candidate, bool *goals) {
    want_calls(walk->replay, candidate->site);
    want_calls(walk->replay, candidate_cause(candidate));
    const Site *origin = candidate->object->origin;
    /* Earlier calls of the function that fills a record may decide what this one does. */
    const Term *holder = candidate->object->holder;
    if (origin && origin->inner && holder && holder->root->kind == TERM_LOCAL)
        index_map_put(&walk->replay->wanted, (uintptr_t)origin->inner->function, 1);
    walk->replay->origin = walk->replay->origin ?: origin ? origin->span : candidate->site->span;
    goals[candidate->node - walk->flow.nodes] = true;
}

static void attempt(Walk *walk, Group *group, Attempt how) {
    const Candidate *first = NULL;
    bool *goals = POOL_NEW(walk->pool, bool, walk->flow.count);
    replay_restart(walk, walk->knowledge->costs[walk->routine->number]);
    for (uint32_t i = 0; i < group->count; i++) {
        const Candidate *candidate = group->trials[i]->candidate;
        if (!is_open(group->trials[i]) || (how.is_choosy && candidate->lacks_memory))
            continue;
        first = first ? first : candidate;
        aim_at(walk, candidate, goals);
    }
    if (!first)
        return;
    const Site *cause = candidate_cause(first);
    walk->replay->depth = how.depth;
    group->is_choosy = how.is_choosy;
    bool is_exhaustive = directed_search(
        walk, &(Aim){cause ? cause->span : NULL, goals, how.is_hinted ? first->trail : NULL,
                     how.is_choosy, take_witnesses, group, .is_thorough = how.is_thorough});
    g_ptr_array_unref(walk_take_candidates(walk));
    for (uint32_t i = 0; is_exhaustive && !how.is_choosy && how.depth &&
                         !walk->replay->is_partial && i < group->count;
         i++)
        if (is_open(group->trials[i]))
            group->trials[i]->verdict = VERDICT_REFUTED;
}

static void replay_side_by_side(Walk *walk, Group *group) {
    replay_restart(walk, walk->knowledge->costs[walk->routine->number]);
    walk->replay->width = WIDE;
    walk->replay->depth = 0;
    bool is_whole;
    g_autoptr(GPtrArray) seen = walk_search(walk, &is_whole);
    GPtrArray *none = walk->candidates;
    walk->candidates = seen;
    take_witnesses(walk, group);
    walk->candidates = none;
    for (uint32_t i = 0; is_whole && !walk->replay->is_partial && i < group->count; i++)
        if (is_open(group->trials[i]))
            group->trials[i]->verdict = VERDICT_REFUTED;
}

static void *key_of(const Candidate *candidate) {
    const Site *cause = candidate_cause(candidate);
    return bin_key(0, candidate->site->span, cause ? (const void *)cause->span : candidate->object);
}

/* One run that aims at nothing, and confirms whatever it comes upon. */
static void replay_in_bulk(Walk *walk, Trial *trials, uint32_t count) {
    replay_restart(walk, walk->knowledge->costs[walk->routine->number]);
    walk->replay->width = WIDE;
    walk->budget = MAX(walk->budget, explore_budget(&walk->flow));
    bool is_whole;
    g_autoptr(GPtrArray) seen = walk_search(walk, &is_whole);
    g_autoptr(GHashTable) bins = bins_new();
    for (guint i = 0; i < seen->len; i++)
        bins_add(bins, key_of(seen->pdata[i]), seen->pdata[i]);
    for (Trial *trial = trials; trial < trials + count; trial++) {
        const GPtrArray *bin = g_hash_table_lookup(bins, key_of(trial->candidate));
        for (guint i = 0; bin && i < bin->len; i++)
            hear(trial, bin->pdata[i]);
    }
}

static bool go_together(const Candidate *a, const Candidate *b) {
    return needs_all_exits(a) || needs_all_exits(b)
               ? needs_all_exits(a) && needs_all_exits(b)
               : is_same_place(candidate_cause(a), candidate_cause(b));
}

static void replay_by_cause(Walk *walk, Trial **trials, uint32_t count) {
    /* The last trusts the summaries, for when inlining has dropped the path or used up the budget.
     */
    static const Attempt attempts[] = {{.is_choosy = true, .depth = DEPTH},
                                       {.is_hinted = true, .depth = DEPTH},
                                       {.is_hinted = true}};
    bool *is_taken = POOL_NEW(walk->pool, bool, count);
    Trial **members = POOL_NEW(walk->pool, Trial *, count);
    for (uint32_t i = 0; i < count; i++) {
        if (is_taken[i])
            continue;
        Group group = {members, 0, false};
        for (uint32_t j = i; j < count; j++) {
            if (is_taken[j] || !go_together(trials[i]->candidate, trials[j]->candidate))
                continue;
            is_taken[j] = true;
            members[group.count++] = trials[j];
        }
        if (needs_all_exits(trials[i]->candidate)) {
            replay_side_by_side(walk, &group);
            continue;
        }
        for (size_t j = 0;
             j < G_N_ELEMENTS(attempts) && (attempts[j].depth || !walk->replay->has_objection); j++)
            attempt(walk, &group, attempts[j]);
        /* Only for leaks: a misuse that is so hard to reach is mostly false. */
        if (candidate_is_leak(trials[i]->candidate) && !walk->replay->has_objection &&
            walk->steps < walk->budget / 4)
            attempt(walk, &group,
                    (Attempt){.is_hinted = true, .is_thorough = true, .depth = DEPTH});
        /* In a small function the paths that the directed search took for alike can all be
         * followed. */
        if (walk->flow.count <= FEW_BLOCKS && is_open(group.trials[0]) &&
            !walk->replay->has_objection)
            replay_side_by_side(walk, &group);
    }
}

void replay_all(Walk *walk, Trial *trials, uint32_t count) {
    if (count > MOST_TRIALS)
        replay_in_bulk(walk, trials, count);
    Trial *open[MOST_TRIALS];
    uint32_t open_count = 0;
    for (uint32_t i = 0; i < count && open_count < MOST_TRIALS; i++)
        if (is_open(&trials[i]))
            open[open_count++] = &trials[i];
    replay_by_cause(walk, open, open_count);
}

void replay_open(Walk *walk, Replay *replay) {
    *replay = (Replay){.prepared = g_ptr_array_new()};
    walk->stage = STAGE_REPLAY;
    walk->replay = replay;
}

void replay_close(Walk *walk) {
    index_map_clear(&walk->replay->wanted);
    index_map_clear(&walk->replay->frames);
    g_ptr_array_unref(walk->replay->prepared);
    walk->replay = NULL;
}

void replay_restart(Walk *walk, uint64_t search_steps) {
    Replay *replay = walk->replay;
    index_map_clear(&replay->wanted);
    replay->width = WIDTH;
    replay->depth = DEPTH;
    replay->origin = NULL;
    replay->is_partial = replay->has_objection = false;
    walk_restart(walk);
    walk->budget = STEPS_PER_SEARCH_STEP * search_steps + BASE_STEPS;
}

static bool never_done(Walk *walk G_GNUC_UNUSED, void *context G_GNUC_UNUSED) {
    return false;
}

void replay_jumps(Walk *walk, const Candidate *leak, GPtrArray *found) {
    const Site *cause = candidate_cause(leak);
    const bool *jumps = cause ? directed_jumps_to(walk, leak->node) : NULL;
    /* Unlikely paths come second, so that they do not use up the budget of the others. */
    for (int round = leak->lacks_memory; jumps && round < 2; round++) {
        bool *goals = POOL_NEW(walk->pool, bool, walk->flow.count);
        replay_restart(walk, walk->knowledge->costs[walk->routine->number]);
        aim_at(walk, leak, goals);
        directed_search(walk, &(Aim){cause->span, goals, .is_choosy = !round, .is_done = never_done,
                                     .jumps = jumps});
        g_autoptr(GPtrArray) seen = walk_take_candidates(walk);
        for (guint i = 0; i < seen->len; i++) {
            const Candidate *witness = seen->pdata[i];
            if (!is_same_fault(leak, witness))
                continue;
            inherit_notes(witness->object, leak->object);
            g_ptr_array_add(found, seen->pdata[i]);
        }
    }
}

/* The candidates on the paths through a statement, with no callee inlined. */
static GPtrArray *search_through(Walk *walk, const Span *cause) {
    replay_restart(walk, 0);
    walk->budget = BASE_STEPS / 3;
    walk->replay->depth = 0;
    walk->replay->origin = cause;
    directed_search(walk, &(Aim){cause, .is_done = never_done});
    return walk_take_candidates(walk);
}

void replay_release(Walk *walk, const Span *release, GPtrArray *found) {
    for (guint i = 0; i < found->len; i++) {
        const Candidate *known = found->pdata[i];
        if (known->kind == CANDIDATE_STALE_PLACE && known->earlier->span == release)
            return;
    }
    g_autoptr(GPtrArray) seen = search_through(walk, release);
    for (guint i = 0; i < seen->len; i++) {
        Candidate *candidate = seen->pdata[i];
        if (candidate->kind == CANDIDATE_STALE_PLACE && candidate->earlier->span == release)
            g_ptr_array_add(found, candidate);
    }
}

void replay_lost(Walk *walk, const Ending *ending, GPtrArray *found) {
    const Span *origin = ending->origin->span;
    g_autoptr(GPtrArray) seen = search_through(walk, origin);
    for (guint i = 0; i < seen->len; i++) {
        Candidate *candidate = seen->pdata[i];
        if (!candidate->object->origin || candidate->object->origin->span != origin)
            continue;
        term_notes(candidate->object)->was_given_up = true;
        g_ptr_array_add(found, candidate);
    }
}
