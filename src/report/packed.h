/* What the analyses said, as bytes that this same build can read back. */
#ifndef TENURE_REPORT_PACKED_H
#define TENURE_REPORT_PACKED_H

#include <tenure/annotations.h>

#include "base/moving.h"
#include "report/report.h"

/* The findings, skipped functions, errors, warnings and number of functions. */
GBytes *tn_own report_pack(const Report *report);

/* Adds them to the report, in the order that they had. */
void report_add_packed(Report *report, GBytes *packed);

/* The same for another checkout; NULL if a message has a path in it. */
GBytes *report_move_packed(GBytes *packed, Move move);

#endif
