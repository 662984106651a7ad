/* What makes a finding the same one after lines have moved. */
#ifndef TENURE_REPORT_IDENTITY_H
#define TENURE_REPORT_IDENTITY_H

#include <tenure/annotations.h>

#include "report/report.h"

/* The marked source of a location, without white space. */
char *tn_own identity_code(const Report *report, Location where);

/* One string for each finding, in order and all different. Release them with g_strfreev. */
char **identity_fingerprints(const Report *report);

#endif
