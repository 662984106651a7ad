/* Carries out one outcome of a call in the caller's state. */
#ifndef TENURE_INFER_EFFECTS_H
#define TENURE_INFER_EFFECTS_H

#include "infer/application.h"

/* Returns false when the state rules the outcome out. */
bool apply_outcome(const Application *application, State *state, const Outcome *outcome,
                   const Term *answer);

#endif
