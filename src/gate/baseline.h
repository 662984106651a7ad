/* What a project already had, so that only what is new fails a check. */
#ifndef TENURE_GATE_BASELINE_H
#define TENURE_GATE_BASELINE_H

#include "report/report.h"

/* Records what no comment answers in a settled report, and its errors and skipped functions. It
 * replaces only another baseline. */
bool baseline_write(const Report *report, const char *path, GError **error);

/* The part of the project that a check has seen. */
typedef struct {
    GHashTable *files;  /* the set of those that were analysed */
    FileTest *is_asked; /* whether the report is about a file */
    void *context;
} Scope;

/* Marks what the file records as old, drops the errors that it records, and warns of each entry for
 * the scope that answers nothing. */
bool baseline_apply(Report *report, const char *path, const Scope *scope, GError **error);

/* Marks what `earlier` has too as old. `renamed` maps its files to today's. Errors stay: two runs
 * that fail alike prove nothing. */
void baseline_subtract(Report *report, const Report *earlier, GHashTable *renamed);

#endif
