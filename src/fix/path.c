/* The facts of a path, and the join of two. */
#include "fix/path.h"

Fact path_fact(const Path *path, uint32_t local) {
    for (uint32_t i = 0; i < path->fact_count; i++)
        if (path->facts[i].local == local)
            return path->facts[i];
    return (Fact){RANGE_ANY, .local = local};
}

static void drop_fact(Path *path, uint32_t index) {
    path->fact_count--;
    memmove(&path->facts[index], &path->facts[index + 1],
            (path->fact_count - index) * sizeof(Fact));
}

bool path_set_fact(Path *path, Fact fact) {
    for (uint32_t i = 0; i < path->fact_count; i++)
        if (path->facts[i].local == fact.local)
            drop_fact(path, i);
    if (!fact.alias && !fact.is_verdict && range_is_any(fact.range))
        return true;
    for (uint32_t i = 0; path->fact_count == MOST_FACTS && i < MOST_FACTS; i++)
        if (path->facts[i].alias <= ALIAS_FRESH)
            drop_fact(path, i);
    if (path->fact_count == MOST_FACTS)
        return fact.alias <= ALIAS_FRESH;
    path->facts[path->fact_count++] = fact;
    return true;
}

static bool ranges_equal(Range a, Range b) {
    return a.low == b.low && a.high == b.high && a.holes == b.holes;
}

bool paths_agree(const Path *a, const Path *b) {
    return a->hold == b->hold && a->is_tested == b->is_tested &&
           (a->hold != HOLD_CLEARED || a->was_found_empty == b->was_found_empty) &&
           a->call == b->call && a->is_flagged == b->is_flagged &&
           (!a->call || (a->argument == b->argument && ranges_equal(a->verdict, b->verdict)));
}

static Alias join_aliases(Alias a, Alias b) {
    Alias later = MAX(a, b);
    if (a == b)
        return a;
    return later == ALIAS_FRESH ? ALIAS_NONE : later == ALIAS_SAME ? ALIAS_INSIDE : later;
}

static bool join_fact(Path *into, Fact old, Fact other) {
    Fact joined = {range_join(old.range, other.range),   old.local,
                   join_aliases(old.alias, other.alias), old.is_verdict && other.is_verdict,
                   old.is_raw || other.is_raw,           old.is_zeroed && other.is_zeroed};
    joined.is_raw &= joined.alias == ALIAS_FRESH;
    if (ranges_equal(joined.range, old.range) && joined.alias == old.alias &&
        joined.is_verdict == old.is_verdict && joined.is_raw == old.is_raw &&
        joined.is_zeroed == old.is_zeroed)
        return false;
    if (!path_set_fact(into, joined))
        into->hold = HOLD_GIVEN;
    return true;
}

bool path_join(Path *into, const Path *other) {
    const Path old = *into;
    into->written &= other->written;
    into->lent |= other->lent;
    bool has_changed = into->written != old.written || into->lent != old.lent;
    for (const Fact *fact = old.facts; fact < old.facts + old.fact_count; fact++)
        has_changed |= join_fact(into, *fact, path_fact(other, fact->local));
    for (const Fact *fact = other->facts; fact < other->facts + other->fact_count; fact++)
        has_changed |= join_fact(into, path_fact(into, fact->local), *fact);
    return has_changed;
}

static bool is_relied_on(const Tracer *tracer, const Path *path) {
    for (guint i = 0; i < tracer->reliances->len; i++) {
        const Reliance *use = &g_array_index(tracer->reliances, Reliance, i);
        if (use->call == path->call &&
            ranges_equal(range_meet(use->verdict, path->verdict), path->verdict))
            return true;
    }
    return false;
}

Hold path_hold(const Tracer *tracer, const Path *path) {
    if (!path->call)
        return path->hold == HOLD_MOVED ? HOLD_EMPTY : path->hold;
    if (path->hold == HOLD_OUTPUT)
        return is_relied_on(tracer, path) ? HOLD_OWNED : HOLD_OUTPUT;
    switch (call_role(tracer->function, path->call, path->argument, path->verdict)) {
    case PARAMETER_READ:
    case PARAMETER_WRITTEN:
        return path->hold;
    case PARAMETER_RESIZED:
        return range_is(path->verdict, 0) ? path->hold : HOLD_RELEASED;
    case PARAMETER_RELEASED:
        return HOLD_RELEASED;
    default:
        return subject_trusts(tracer->subject, path->call) ? path->hold : HOLD_GIVEN;
    }
}
