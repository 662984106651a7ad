/* What a trace may assume, given that a leak was found. */
#ifndef TENURE_FIX_PREMISES_H
#define TENURE_FIX_PREMISES_H

#include "fix/subject.h"

/* As subject_find, with where the object was made, and what the place holds on entry. */
bool subject_of_leak(Subject *subject, const Function *function, const Finding *finding,
                     const char *spelling);

/* A constructor that also registers its object may not have made it the caller's. */
bool function_keeps_result(const Function *caller, const Statement *call);

/* Can the loss follow a call such as `channel = connect_async(address, on_connected);`? */
bool subject_is_left_to_callback(const Subject *subject, Position loss);

/* A call that fails after it has set its output may not have opened what the destructor closes. A
 * pointer that is not set yet is mostly NULL, but a descriptor of 0 is standard input. */
bool subject_may_be_half_open(const Subject *subject, Position at);

/* Finds the calls that keep nothing: those after which some function releases the object, and
 * those of unknown effect that inference must have passed on its way to the fault. */
void subject_trust_calls(Subject *subject, const Finding *finding);

#endif
