/* Carries out one outcome of a call in the caller's state. */
#ifndef TENURE_INFER_SUMMARY_OUTCOME_H
#define TENURE_INFER_SUMMARY_OUTCOME_H

#include "infer/summary/application.h"

/* Returns false when the state rules the outcome out. */
bool apply_outcome(const Application *application, State *state, const Outcome *outcome,
                   const Term *answer);

#endif
