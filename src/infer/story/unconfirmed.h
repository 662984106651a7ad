/* Findings that no replay has followed from the making of their object to its end.
 *
 * They rest on the ownership table, and on any order of calls being possible. In the kernel that is
 * seldom so: other subsystems set the order, through flags, callbacks and deferred work.
 */
#ifndef TENURE_INFER_STORY_UNCONFIRMED_H
#define TENURE_INFER_STORY_UNCONFIRMED_H

#include "link/program.h"
#include "report/finding.h"

/* Reports any finding of inference, as doubtful if it is such a one in the kernel. */
void report_inferred(Report *report, const Entity *function, Finding finding);

#endif
