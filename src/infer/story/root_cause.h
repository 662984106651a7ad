/* One fault is one finding, in the function that must change. Its callers are places that it
 * affects. */
#ifndef TENURE_INFER_STORY_ROOT_CAUSE_H
#define TENURE_INFER_STORY_ROOT_CAUSE_H

#include "infer/story/describe.h"

/* `faults` is by routine. */
void root_causes_report(const CallGraph *graph, const Faults *faults, Report *report);

#endif
