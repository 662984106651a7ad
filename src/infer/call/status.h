/* What the result of a call is taken to say about its success, where the callee's paths do not. */
#ifndef TENURE_INFER_CALL_STATUS_H
#define TENURE_INFER_CALL_STATUS_H

#include "infer/call/call.h"

/* After the call. May make the state impossible. */
void status_interpret(Walk *walk, State *state, const Call *call);

#endif
