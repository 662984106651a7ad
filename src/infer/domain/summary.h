/* What a function does, as its callers see it: a few outcomes, each a state at its return.
 *
 * An outcome speaks only of inputs, of the result (the cells of local 0), and of new objects that
 * those lead to. Its facts about inputs say when it happens. A summary never changes once made.
 */
#ifndef TENURE_INFER_DOMAIN_SUMMARY_H
#define TENURE_INFER_DOMAIN_SUMMARY_H

#include "infer/domain/state.h"

enum { MOST_OUTCOMES = 6 };

typedef struct {
    State state;
    const Term *result; /* NULL for none, and for a record */
    Range result_range;
} Outcome;

typedef struct Summary {
    const Outcome *outcomes; /* none: it never returns */
    uint32_t outcome_count;
    const Term *terms; /* by id */
    uint32_t term_count;
    /* Slots that it may write, or take a pointer from, in ways that the outcomes do not list. */
    const SlotSet *disturbs;
    /* Slots from which it may release or take a pointer in any way. */
    const SlotSet *takes;
    uint64_t aliased_slots;
    uint64_t hash;
    bool has_disturbs;
    bool is_recursive;
    bool may_end_process;
    bool is_pure;
    bool is_cautious; /* nothing is known: it is called like a function without source */
    const struct Summary *by_pointer; /* a handle's release function, before handles were tidied */
} Summary;

/* NULL for one that the summary does not speak of. */
static inline const Term *summary_parameter(const Summary *summary, uint32_t parameter) {
    for (const Term *term = summary->terms; term < summary->terms + summary->term_count; term++)
        if (term->kind == TERM_PARAMETER && term->number == parameter)
            return term;
    return NULL;
}

#endif
