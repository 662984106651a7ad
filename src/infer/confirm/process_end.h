/* Does the process end as soon as a function has returned? What it has lost then does no harm. */
#ifndef TENURE_INFER_CONFIRM_PROCESS_END_H
#define TENURE_INFER_CONFIRM_PROCESS_END_H

#include "infer/domain/candidates.h"

bool process_ends_after(Walk *walk, const Candidate *candidate);

#endif
