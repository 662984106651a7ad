/* What a project already had, so that only what is new fails a check.
 *
 * An entry holds no line number and no absolute path, and answers at most one finding.
 */
#ifndef TENURE_GATE_BASELINE_H
#define TENURE_GATE_BASELINE_H

#include "report/report.h"

/* Records the findings and errors of a settled report. It replaces only another baseline. */
bool baseline_write(const Report *report, const char *path, GError **error);

/* Drops what the file records from a settled report. */
bool baseline_apply(Report *report, const char *path, GError **error);

/* Drops the findings that `earlier` has too. Errors stay: two runs that fail alike prove nothing.
 */
void baseline_subtract(Report *report, const Report *earlier);

#endif
