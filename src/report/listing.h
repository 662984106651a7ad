/* From exits to findings.
 *
 * A settled report has a row for each exit of a fault, and comments, baselines and revisions answer
 * rows. The user reads of faults, so what is left is grouped, and every count is of faults.
 */
#ifndef TENURE_REPORT_LISTING_H
#define TENURE_REPORT_LISTING_H

#include <tenure/annotations.h>

#include "report/report.h"

/* Equal for the exits of one fault, and for no other rows of the report. */
char *tn_own listing_fault_key(const Finding *finding);

/* Drops the exits that have an answer, and counts their faults. */
void listing_set_aside(Report *report);

/* Leaves one finding for each fault of the listed tiers, and counts the others. The first exit of
 * the best tier leads. This is the last change to a report. */
void listing_group(Report *report, const bool is_listed[TIER_COUNT]);

#endif
