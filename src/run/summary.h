/* What the watched processes recorded, as the JSON that docs/run.md describes, and as text. */
#ifndef TENURE_RUN_SUMMARY_H
#define TENURE_RUN_SUMMARY_H

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

#include "run/launch.h"
#include "run/suppressions.h"
#include "run/verdict.h"

typedef struct {
    bool leaks; /* without it, only the processes that aborted on a fault are described */
    bool peaks, descriptors;
    const Suppressions *suppressions;
} SummaryScope;

/* Reads the records in the folder, and removes them and it. */
json_t *summary_collect(const char *folder, const RunOutcome *outcome, const SummaryScope *scope);

static inline json_int_t summary_number(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static inline bool summary_has_finished(const json_t *process) {
    return json_is_true(json_object_get(process, "exited")) ||
           summary_number(process, "stopped_by");
}

void summary_print_faults(const json_t *summary, FILE *out);
void summary_print_report(const json_t *summary, FILE *out);
/* Only what fails a test. */
void summary_print_leaks(const json_t *summary, FILE *out);
/* The counts; nothing if the run was clean and wholly searched. */
void summary_print_verdict(const Verdict *verdict, FILE *out);

#endif
