/* What the watched processes recorded, as the JSON that docs/run.md describes, and as text. */
#ifndef TENURE_RUN_SUMMARY_H
#define TENURE_RUN_SUMMARY_H

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

#include "run/launch.h"

/* Reads the records in the folder, and removes them and it. Without `whole`, only the processes
 * that aborted on a fault are described. */
json_t *summary_collect(const char *folder, const RunOutcome *outcome, bool whole);

void summary_print_faults(const json_t *summary, FILE *out);
void summary_print_report(const json_t *summary, FILE *out);

#endif
