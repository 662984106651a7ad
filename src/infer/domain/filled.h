/* A local record that a callee has put new objects in needs its clean-up, whatever becomes of those
 * very objects: a buffer is still one to release after it has grown in ways that we did not follow.
 */
#ifndef TENURE_INFER_DOMAIN_FILLED_H
#define TENURE_INFER_DOMAIN_FILLED_H

#include "infer/domain/walk.h"

/* After a call: marks the local if it now holds a new object. */
void filled_note(Walk *walk, State *state, const Term *local);
/* After a call that leaves it filled. `before` is its holding from before. */
void filled_restore(Walk *walk, State *state, const Holding *before);

/* A pointer has turned out to be NULL, or static: a record that holds it is not filled after all.
 */
void filled_refute(State *state, const Term *pointer);

/* Before the local ends: loses an object that stands for its contents, if they are out of sight. */
void filled_end(Walk *walk, State *state, const Term *local);

#endif
