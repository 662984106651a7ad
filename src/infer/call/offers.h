/* Objects that a callee has turned down, though its caller plainly means it to take them.
 *
 * A replay marks them HELD_OFFERED. The caller may know why the callee will not refuse, so the leak
 * of such an object is doubtful.
 */
#ifndef TENURE_INFER_CALL_OFFERS_H
#define TENURE_INFER_CALL_OFFERS_H

#include "infer/call/call.h"

/* After a call. `all` lists the states in which it has returned, and `state` is one of them. */
void offers_note(Walk *walk, State *state, const Call *call, const State *all);

#endif
