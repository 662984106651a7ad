/* Reporting a broken rule. Each kind has a page that `tenure explain` prints. */
#ifndef TENURE_BORROW_COMPLAIN_H
#define TENURE_BORROW_COMPLAIN_H

#include "borrow/flow.h"

typedef struct {
    Span span;
    const char *message; /* NULL: no note */
} Remark;

typedef struct {
    const char *kind;
    Span span;
    const char *message, *label, *help;
    Remark notes[1]; /* what came before */
    Remark later[2];
} Complaint;

/* Of the complaints of one kind on one line, and of those that `cause` (or NULL) led to, only the
 * first is made. */
void complain(Flow *flow, const void *cause, const Complaint *complaint);

void complain_of_unset(Flow *flow, const Event *use, const Path *lacking);

/* Past this, a function's errors are mostly echoes of the first, and each costs a search. */
static inline bool flow_has_heard_enough(const Flow *flow) {
    return flow->error_count >= 100;
}

#define SAY(flow, ...) pool_format((flow)->pool, __VA_ARGS__)

#endif
