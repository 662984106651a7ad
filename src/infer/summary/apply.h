/* Runs a call by the callee's summary: one state for each outcome that the caller's state allows.
 */
#ifndef TENURE_INFER_SUMMARY_APPLY_H
#define TENURE_INFER_SUMMARY_APPLY_H

#include "infer/call/call.h"

State *call_summary(Walk *walk, State *state, const Call *call, const Summary *summary);

#endif
