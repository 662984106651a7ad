/* Where a summary has lost track, the beliefs about the call fill in. */
#ifndef TENURE_INFER_CALL_PRESUME_H
#define TENURE_INFER_CALL_PRESUME_H

#include "infer/call/call.h"

enum { MOST_LOANS = 4 };

typedef struct {
    Holding holding;
    int holder_count;
    bool was_given_up;
} Loan;

/* The arguments that are only lent, and the records that stay filled, as they were before the call.
 */
typedef struct {
    Loan at[MOST_LOANS];
    uint32_t count;
    uint32_t confined; /* a bit for each argument that points to a variable which no other knows */
} Loans;

Loans presume_loans(const Walk *walk, State *state, const Call *call);

/* Takes the loans back, and makes the result and the outputs ours if that is the belief. May put a
 * state in which the call has failed after this one, and returns the last of the two. */
State *presume_after(Walk *walk, State *state, const Call *call, const Loans *loans);

#endif
