/* Chooses how to run a call: by its model, its summary, or as a function of which nothing is known.
 */
#ifndef TENURE_INFER_EXECUTE_DISPATCH_H
#define TENURE_INFER_EXECUTE_DISPATCH_H

#include "infer/call/call.h"

/* Runs `call->callee` in the best way known. */
State *call_function(Walk *walk, State *state, const Call *call);
State *call_routine(Walk *walk, State *state, const Call *call, const Routine *routine);

#endif
