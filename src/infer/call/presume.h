/* Where a summary has lost track, the votes of the callee's other callers fill in. */
#ifndef TENURE_INFER_CALL_PRESUME_H
#define TENURE_INFER_CALL_PRESUME_H

#include "infer/call/call.h"

enum { MOST_LOANS = 4 };

typedef struct {
    Holding holding;
    int holder_count;
    bool was_given_up;
} Loan;

/* The arguments that are only lent, as they were before the call. */
typedef struct {
    Loan at[MOST_LOANS];
    uint32_t count;
} Loans;

Loans presume_loans(const Walk *walk, const State *state, const Call *call);

/* Takes the loans back, and makes the result ours if the votes say so. */
void presume_after(Walk *walk, State *state, const Call *call, const Loans *loans);

#endif
