/* At a return, each owning place must again hold nothing or a live object, and what was taken out
 * of one must have been released or handed on.
 */
#ifndef TENURE_INFER_CHECKS_INVARIANT_H
#define TENURE_INFER_CHECKS_INVARIANT_H

#include "infer/domain/walk.h"

/* The locals are gone from the state. */
void invariant_check(Walk *walk, const State *state);

#endif
