/* Runs a callee on the very state of its caller, so that nothing is lost to a summary. */
#ifndef TENURE_INFER_EXECUTE_INLINE_H
#define TENURE_INFER_EXECUTE_INLINE_H

#include "infer/call/call.h"

/* Is this a replay, and does the call matter to it and fit its budget? */
bool should_inline(const Walk *walk, const State *state, const Call *call, const Routine *callee);

State *call_inline(Walk *walk, State *state, const Call *call, const Routine *callee);

#endif
