/* What is known of the one value that decides a conditional transfer.
 *
 * After `status = add(list, item)`, whether `item` is still ours depends on `status`. Joining the
 * two cases would lose that, so moves.c keeps states apart while their outcomes differ.
 */
#ifndef TENURE_BORROW_OUTCOME_H
#define TENURE_BORROW_OUTCOME_H

#include "borrow/flow.h"

typedef struct {
    const Path *holder; /* NULL: nothing is known */
    int64_t low, high;
    bool has_gap; /* it is not `gap` */
    int64_t gap;
} Outcome;

Operator operator_negated(Operator operation);

/* The operator that gives the same answer with its operands exchanged. */
Operator operator_mirrored(Operator operation);

bool outcomes_equal(const Outcome *a, const Outcome *b);

/* Can `holder OPERATION constant` be true? */
bool outcome_allows(Outcome outcome, Operator operation, int64_t constant);

/* Takes the event into account; false when it cannot happen. */
bool outcome_advance(Outcome *outcome, const Event *event);

#endif
