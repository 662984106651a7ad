/* Comments that answer a finding:
 *
 *     return 0; // tenure-ignore leak: the table lives until the process ends
 *
 * A comment answers one exit of its kind, on its own line if code stands there, and otherwise on
 * the next line that has code.
 */
#ifndef TENURE_GATE_SUPPRESS_H
#define TENURE_GATE_SUPPRESS_H

#include "report/report.h"

/* Marks the exits of a settled report that comments answer, and warns of each comment that is
 * malformed or answers nothing. `files` is the set of paths in which to look for those. */
void suppress_findings(Report *report, GHashTable *files);

#endif
