/* Features of a confirmed path that make it likelier to be false than true: it needs what the
 * author would know cannot happen, and the code does not say.
 */
#ifndef TENURE_INFER_CONFIRM_DOUBTS_H
#define TENURE_INFER_CONFIRM_DOUBTS_H

#include "infer/domain/candidates.h"

/* Why the candidate is doubtful, in words for the report; or NULL. */
const char *doubts_find(const Walk *walk, const Candidate *candidate);

#endif
