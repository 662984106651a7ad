/* Faults of what a record holds, seen where the record is handed to a callee or the content
 * released. */
#ifndef TENURE_INFER_CHECKS_CONTENTS_H
#define TENURE_INFER_CHECKS_CONTENTS_H

#include "infer/call/call.h"

/* Before a call: is it the first to get a record since that was given the address of a local which
 * has ended by now? Then the address was put there for this call. */
void contents_check_arguments(Walk *walk, State *state, const Call *call);

/* After a call: has it released an object that was just put into an array which owns its elements?
 */
void contents_check_release(Walk *walk, const State *state, const Call *call);

#endif
