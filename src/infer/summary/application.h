/* A summary, as it is applied to one state at one call. */
#ifndef TENURE_INFER_SUMMARY_APPLICATION_H
#define TENURE_INFER_SUMMARY_APPLICATION_H

#include "infer/call/call.h"
#include "infer/domain/memory.h"

typedef struct {
    Walk *walk;
    const Call *call;
    const Summary *summary;
    const Term **ours; /* by the id of the callee's term, as of before the call */
    const Term *extras;
    const Outcome *possible[MOST_OUTCOMES];
    uint32_t possible_count;
    bool assumes_sharing; /* an outcome was left out in which a count reaches zero */
} Application;

static inline const Term *ours(const Application *application, const Term *theirs) {
    return application->ours[theirs->id];
}

static inline Address our_address(const Application *application, const Term *base, int32_t offset,
                                  uint32_t bits, Slot slot) {
    Walk *walk = application->walk;
    Address target = application->call->target;
    Address start =
        base->kind == TERM_LOCAL ? target : address_at(walk, ours(application, base), 0, 0);
    return address_moved(
        walk, (Address){start.base, start.offset, bits, slot || offset ? slot : start.slot},
        offset);
}

static inline const Holding *holding_in(const Outcome *outcome, const Term *object) {
    static const Holding untouched;
    const Holding *holding = state_holding(&outcome->state, object);
    return holding ? holding : &untouched;
}

/* Terms have no sign: the callee took an unsigned parameter not to be negative, and `SIZE_MAX` is.
 */
static inline bool is_huge_argument(const Call *call, const Term *theirs) {
    const Actual *actual = theirs->kind == TERM_PARAMETER && theirs->number < call->count
                               ? &call->arguments[theirs->number]
                               : NULL;
    return actual && actual->type->kind == TYPE_INTEGER && !actual->type->is_signed &&
           actual->value->kind == TERM_CONSTANT && actual->value->number < 0;
}

/* Does the fact take such an argument for a small number? */
static inline bool is_about_sign(const Application *application, const Fact *fact) {
    const Term *term = fact->term;
    if (term->kind == TERM_BINARY && term->detail == OPERATOR_LESS)
        return is_huge_argument(application->call, term->a) ||
               is_huge_argument(application->call, term->b);
    return is_huge_argument(application->call, term) && fact->range.low >= 0 &&
           fact->range.high == INT64_MAX;
}

static inline bool may_move(const Application *application) {
    for (uint32_t i = 0; i < application->possible_count; i++)
        EACH(const Holding, holding, application->possible[i]->state.holdings)
            if (holding->flags & HELD_MOVED)
                return true;
    return false;
}

#endif
