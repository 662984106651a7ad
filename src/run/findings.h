/* A run's leaks and faults as the findings of a report, which can be written as SARIF. */
#ifndef TENURE_RUN_FINDINGS_H
#define TENURE_RUN_FINDINGS_H

#include "report/report.h"
#include "run/verdict.h"

/* It is settled. `program` is an absolute path, for what has no better place. */
Report *findings_of_run(const json_t *summary, const Verdict *verdict, const char *program);

#endif
