/* A destructor runs a callback that takes and drops a reference to the dying object. Its count is
 * zero by then, so the drop destroys it a second time. */
#ifndef TENURE_INFER_CHECKS_REVIVAL_H
#define TENURE_INFER_CHECKS_REVIVAL_H

#include "infer/domain/walk.h"
#include "report/finding.h"

void revival_report(const Knowledge *knowledge, Report *report);

#endif
