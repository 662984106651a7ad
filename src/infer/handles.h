/* Handles: small records, passed by value, that each stand for one reference to a counted object.
 *
 * Which kinds of value are counted at all is the business of the few functions that touch the
 * count. Everywhere else a handle is a token: a function consumes it or borrows it, and returns a
 * new one.
 */
#ifndef TENURE_INFER_HANDLES_H
#define TENURE_INFER_HANDLES_H

#include "infer/walk.h"

/* A branch has told something of the handle's kind, which may be one that needs no release. */
void handle_learn_kind(Walk *walk, State *state, const Term *pointer);

/* Rewrites `walk->exits` in terms of tokens, and reports those that a path forgets to consume. */
void handles_tidy_exits(Walk *walk);

#endif
