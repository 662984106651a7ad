/* Outcomes of a call that its caller cannot tell apart.
 *
 * Where two treat an argument differently and the result does not say which it was, the caller
 * knows something that we do not. The argument then escapes in both.
 */
#ifndef TENURE_INFER_SUMMARY_AMBIGUITY_H
#define TENURE_INFER_SUMMARY_AMBIGUITY_H

#include "infer/summary/application.h"

/* A buffer that is reallocated when it is full, by `realloc` or by hand. */
bool is_replaced(const Outcome *outcome, const Holding *holding);

/* Does `outcome` do something to the object that a look-alike does not? */
bool is_doubtful(const Application *application, const Outcome *outcome, const Holding *holding);

void escape_what_others_take(const Application *application, State *state, const Outcome *outcome);

/* `text = append(text, more)` gives the text up. If a failure loses it, that is one fault in
 * `append`, not one in each of its callers. */
void spare_appended(const Application *application, State *state, const Outcome *outcome);

/* An accessor that fails on an object of our own making only guards against a corrupt one. */
void spare_accessed(const Application *application, State *state, const Outcome *outcome);

/* A function that returns a new object at some times and a stored one at others owns both. */
bool shares_result(const Application *application, const Outcome *outcome);

/* A write that a look-alike does not make may be guarded in a way that we do not know. So what it
 * overwrites is not lost for sure, nor is a new object that it stores there for sure. */
void doubt_writes(const Application *application, State *state, const Outcome *outcome,
                  bool is_before);

/* A released object is left where a look-alike leaves a live one: the result must be more telling
 * than we know, or no caller could go on. */
void doubt_leftovers(const Application *application, State *state, const Outcome *outcome);

#endif
