#include "infer/domain/handles.h"

#include "infer/domain/path_condition.h"

static bool serves_release(const Walk *walk) {
    return walk->knowledge->usage->precedes_handles[walk->routine->number];
}

/* A term of the release function that is about its parameter's kind, for our handle; else NULL. */
static const Term *about_kind(Walk *walk, const Term *theirs, const Term *pointer) {
    if (theirs->kind == TERM_BESIDE && theirs->a->kind == TERM_PARAMETER)
        return term_intern(&walk->terms, TERM_BESIDE, 0, theirs->number, pointer, NULL);
    const Term *a = theirs->kind == TERM_BINARY && theirs->b->kind == TERM_CONSTANT
                        ? about_kind(walk, theirs->a, pointer)
                        : NULL;
    return a ? term_binary(&walk->terms, theirs->detail, a,
                           term_constant(&walk->terms, theirs->b->number))
             : NULL;
}

/* Is the kind known, and one for which the release function may do nothing? */
static bool may_be_idle(Walk *walk, const State *state, const Summary *release,
                        const Term *pointer) {
    bool is_known = false, may_do_nothing = false, may_lower = false;
    for (const Outcome *outcome = release->outcomes;
         outcome < release->outcomes + release->outcome_count; outcome++) {
        bool is_possible = true, lowers = false;
        EACH(const Fact, fact, outcome->state.facts) {
            const Term *kind = about_kind(walk, fact->term, pointer);
            is_known |= kind && range_is_single(range_of(state, kind));
            is_possible &= !kind || range_overlaps(range_of(state, kind), fact->range);
        }
        EACH(const Holding, holding, outcome->state.holdings)
            lowers |= holding->object->kind == TERM_PARAMETER &&
                      holding->flags & (HELD_DROPPED | HELD_RELEASED | HELD_ESCAPED);
        may_do_nothing |= is_possible && !lowers;
        may_lower |= is_possible && lowers;
    }
    return may_do_nothing && (is_known || !may_lower);
}

void handle_learn_kind(Walk *walk, State *state, const Term *pointer) {
    const Usage *usage = walk->knowledge->usage;
    if (serves_release(walk) || state_flags(state, pointer) & (HELD_IDLE | HELD_RELEASED) ||
        !term_is_object(pointer))
        return;
    for (uint32_t i = 0; i < usage->release_count; i++) {
        const Summary *release = walk->knowledge->summaries[usage->releases[i]->number][PASSES - 1];
        if (release && release->by_pointer &&
            may_be_idle(walk, state, release->by_pointer, pointer)) {
            Holding *holding = walk_hold(walk, state, pointer);
            holding->flags = (holding->flags | HELD_IDLE) & ~HELD_OWNED;
        }
    }
}
