/* Handles: small records, passed by value, that each stand for one reference to a counted object.
 *
 * Which kinds of value are counted at all is the business of the few functions that touch the
 * count. Everywhere else a handle is a token: a function consumes it or borrows it, and returns a
 * new one.
 */
#ifndef TENURE_INFER_SUMMARY_TOKENS_H
#define TENURE_INFER_SUMMARY_TOKENS_H

#include "infer/domain/walk.h"

/* Rewrites `walk->exits` in terms of tokens, and reports those that a path forgets to consume. */
void handles_tidy_exits(Walk *walk);

#endif
