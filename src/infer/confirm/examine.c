#include "infer/confirm/examine.h"

#include "infer/confirm/bins.h"
#include "infer/confirm/doubts.h"
#include "infer/confirm/latent.h"
#include "infer/confirm/process_end.h"
#include "infer/confirm/replay.h"
#include "infer/confirm/suspects.h"
#include "infer/execute/analyse.h"

/* The first turn of a loop is exact, so its element is missed on its own as well. */
static bool is_element_of(const Candidate *element, const Candidate *array) {
    return element->lost_with_holder && array->kind == CANDIDATE_LOST_ELEMENTS &&
           array->holding.change && element->site->span == array->site->span &&
           element->object->origin->span == array->holding.change->span;
}

/* Each exit of a leak is told, but of the uses that follow one release only the first. */
static bool is_same_report(const Candidate *a, const Candidate *b) {
    const Site *cause = candidate_cause(a), *other = candidate_cause(b);
    bool has_same_cause = cause && other ? cause->span == other->span : a->object == b->object;
    if (candidate_is_leak(a) || candidate_is_leak(b))
        return a->kind == b->kind && has_same_cause && jump_span(a->jump) == jump_span(b->jump) &&
               (a->site->span == b->site->span || a->kind == CANDIDATE_DETACHED) &&
               (a->kind != CANDIDATE_LEAK || a->object->name == b->object->name);
    if (a->kind == CANDIDATE_STALE_PLACE && b->kind == CANDIDATE_STALE_PLACE)
        return has_same_cause && a->site->span == b->site->span &&
               (a->place.slot == b->place.slot || !cause->inner);
    return has_same_cause || (a->site->span == b->site->span && a->kind < CANDIDATE_STALE_PLACE &&
                              b->kind < CANDIDATE_STALE_PLACE);
}

static int weakness(const Judged *judged) {
    return 4 * (int)judged->tier + 2 * (judged->candidate->kind >= CANDIDATE_STALE_PLACE) +
           judged->candidate->lacks_memory;
}

enum { KEY_COUNT = 3 };

/* Two candidates share one of these if they are the same report, or an element and its array. */
static void find_keys(const Candidate *candidate, void *keys[KEY_COUNT]) {
    bool is_leak = candidate_is_leak(candidate);
    const Site *cause = candidate_cause(candidate);
    const Span *here = candidate->site->span;
    const Span *exit = is_leak && candidate->kind != CANDIDATE_DETACHED ? here : NULL;
    const Site *element = candidate->kind == CANDIDATE_LOST_ELEMENTS ? candidate->holding.change
                                                                     : candidate->object->origin;
    keys[0] = bin_key(is_leak, exit, candidate->object);
    keys[1] = cause ? bin_key(is_leak, exit, cause->span) : keys[0];
    keys[2] = !is_leak  ? bin_key(2, here, NULL)
              : element ? bin_key(2, here, element->span)
                        : keys[0];
}

static bool gives_way(const Judged *ours, const Judged *other) {
    if (is_element_of(ours->candidate, other->candidate) && other->tier <= ours->tier)
        return true;
    int difference = weakness(other) - weakness(ours);
    return (difference < 0 || (!difference && other < ours)) &&
           is_same_report(other->candidate, ours->candidate);
}

static bool speaks_for_fault(GHashTable *bins, const Judged *ours) {
    void *keys[KEY_COUNT];
    find_keys(ours->candidate, keys);
    for (int i = 0; i < KEY_COUNT; i++) {
        const GPtrArray *bin = g_hash_table_lookup(bins, keys[i]);
        for (guint j = 0; j < bin->len; j++)
            if (gives_way(ours, bin->pdata[j]))
                return false;
    }
    return true;
}

static GArray *keep_each_once(const Judged *all, uint32_t count) {
    g_autoptr(GHashTable) bins = bins_new();
    for (const Judged *judged = all; judged < all + count; judged++) {
        void *keys[KEY_COUNT];
        find_keys(judged->candidate, keys);
        for (int i = 0; i < KEY_COUNT; i++)
            bins_add(bins, keys[i], judged);
    }
    GArray *kept = g_array_new(false, false, sizeof(Judged));
    for (const Judged *judged = all; judged < all + count; judged++)
        if (speaks_for_fault(bins, judged))
            g_array_append_val(kept, *judged);
    return kept;
}

/* Returns why it is no fault after all, or NULL. */
static const char *judge(Walk *walk, Trial trial, Judged *judged) {
    const Candidate *candidate = trial.candidate;
    if (trial.verdict == VERDICT_REFUTED)
        return "every exact path was tried, and none leads to it";
    Latent latent = latent_judge(walk, candidate);
    if (latent.is_excused)
        return "the callers put it right, or no other function trips over it";
    const char *doubt =
        trial.verdict == VERDICT_DOUBTFUL ? "no exact path to it was found" : latent.doubt;
    if (!doubt)
        doubt = doubts_find(walk, candidate);
    *judged = (Judged){candidate, TIER_DEFAULT, doubt, latent.other_half, latent.releases_again};
    bool is_harmless = candidate_is_leak(candidate) ||
                       (candidate->kind == CANDIDATE_STALE_PLACE && !latent.is_reached);
    bool ends_process = is_harmless && process_ends_after(walk, candidate);
    if (doubt)
        judged->tier = TIER_DOUBTFUL;
    else if (candidate_is_leak(candidate) && (candidate->lacks_memory || ends_process))
        judged->tier = TIER_MINOR;
    return ends_process && !candidate_is_leak(candidate)
               ? "the process ends before anything trips over it"
               : NULL;
}

bool examine_has_leads(const Knowledge *knowledge, const Routine *routine,
                       const Analysis *analysis) {
    for (const Ending *ending = analysis->endings; ending; ending = ending->next)
        if (ending_wants_replay(ending))
            return true;
    return analysis->has_candidates || latent_is_possible(knowledge, routine) ||
           suspects_next(knowledge, routine, NULL);
}

static void dismiss(GArray *dismissals, const Candidate *candidate, const char *reason) {
    if (dismissals)
        g_array_append_val(dismissals, ((Dismissal){candidate, reason}));
}

/* The candidates are those of the walk's search. `dismissals` may be NULL. */
static Judged *judge_all(Walk *walk, const Analysis *analysis, GPtrArray *candidates,
                         GArray *dismissals, uint32_t *count) {
    for (const Ending *ending = analysis->endings; ending; ending = ending->next)
        if (ending_wants_replay(ending))
            replay_lost(walk, ending, candidates);
    for (const Statement *call = NULL;
         (call = suspects_next(walk->knowledge, walk->routine, call));)
        replay_release(walk, &call->span, candidates);
    Trial *trials = POOL_NEW(walk->pool, Trial, candidates->len);
    uint32_t trial_count = 0;
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *candidate = candidates->pdata[i];
        if (latent_is_excused(walk, candidate))
            dismiss(dismissals, candidate, "nothing shows an order of calls in which it does harm");
        else
            trials[trial_count++] = (Trial){candidate, VERDICT_DOUBTFUL};
    }
    replay_all(walk, trials, trial_count);
    Judged *judged = POOL_NEW(walk->pool, Judged, trial_count);
    *count = 0;
    for (uint32_t i = 0; i < trial_count; i++) {
        const char *reason = judge(walk, trials[i], &judged[*count]);
        if (reason)
            dismiss(dismissals, trials[i].candidate, reason);
        *count += !reason;
    }
    return judged;
}

/* Many objects and many jumps would make as many exits as their product. */
enum { MOST_JUMPS = 1000 };

/* Replaces the report by one for each jump that leads to it, unless those are all weaker. */
static void add_each_jump(Walk *walk, const Judged *whole, GArray *all) {
    g_autoptr(GPtrArray) witnesses = g_ptr_array_new();
    if (whole->candidate->kind == CANDIDATE_LEAK && whole->tier != TIER_DOUBTFUL &&
        all->len < MOST_JUMPS)
        replay_jumps(walk, whole->candidate, witnesses);
    bool is_replaced = false;
    for (guint i = 0; i < witnesses->len; i++) {
        Judged judged;
        if (judge(walk, (Trial){witnesses->pdata[i], VERDICT_CONFIRMED}, &judged))
            continue;
        g_array_append_val(all, judged);
        is_replaced |= judged.tier <= whole->tier;
    }
    if (!is_replaced)
        g_array_append_val(all, *whole);
}

static Faults describe_all(Walk *walk, const Judged *judged, uint32_t count, Pool *lasting) {
    g_autoptr(GArray) faults = keep_each_once(judged, count);
    g_autoptr(GArray) jumps = g_array_new(false, false, sizeof(Judged));
    for (guint i = 0; i < faults->len; i++)
        add_each_jump(walk, &g_array_index(faults, Judged, i), jumps);
    g_autoptr(GArray) exits = keep_each_once((const Judged *)jumps->data, jumps->len);
    Faults told = {POOL_NEW(lasting, Fault, exits->len), exits->len};
    for (guint i = 0; i < exits->len; i++)
        told.at[i] = describe(walk, &g_array_index(exits, Judged, i), lasting);
    return told;
}

Faults examine(const Knowledge *knowledge, const Routine *routine, const Analysis *analysis,
               Pool *scratch, Pool *lasting) {
    Walk walk;
    walk_open(&walk, knowledge, routine, scratch);
    walk.stage = STAGE_SEARCH;
    bool is_whole;
    g_autoptr(GPtrArray) candidates = walk_search(&walk, &is_whole);
    Replay replay;
    replay_open(&walk, &replay);
    uint32_t count;
    const Judged *judged = judge_all(&walk, analysis, candidates, NULL, &count);
    Faults faults = describe_all(&walk, judged, count, lasting);
    replay_close(&walk);
    walk_close(&walk);
    return faults;
}

GArray *examine_dismissals(Walk *walk, const Analysis *analysis, GPtrArray *candidates) {
    GArray *all = g_array_new(false, false, sizeof(Dismissal));
    Replay replay;
    replay_open(walk, &replay);
    uint32_t count;
    const Judged *judged = judge_all(walk, analysis, candidates, all, &count);
    replay_close(walk);
    /* A fault has several candidates where paths differ in how sure they are. */
    for (guint i = all->len; i--;) {
        const Candidate *candidate = g_array_index(all, Dismissal, i).candidate;
        bool is_told = false;
        for (uint32_t j = 0; j < count; j++)
            is_told |= is_same_report(judged[j].candidate, candidate);
        for (guint j = 0; j < i; j++)
            is_told |= is_same_report(g_array_index(all, Dismissal, j).candidate, candidate);
        if (is_told)
            g_array_remove_index(all, i);
    }
    return all;
}
