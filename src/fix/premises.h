/* What a trace may assume, given that a leak was found. */
#ifndef TENURE_FIX_PREMISES_H
#define TENURE_FIX_PREMISES_H

#include "fix/subject.h"

/* As subject_find, with where the object was made, and what the place holds on entry. */
bool subject_of_leak(Subject *subject, const Function *function, const Finding *finding,
                     const char *spelling);

/* Finds the calls of unknown effect that a path to the fault must have passed with the object
 * still owned. Inference has shown such a path, so they keep nothing. */
void subject_trust_calls(Subject *subject, const Finding *finding);

#endif
