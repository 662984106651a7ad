/* How much of a program's memory the check could follow, and which unknown functions stood in its
 * way. An allocation is a call that makes an object; it is followed when no path loses track of it,
 * other than to a function whose model says that it keeps it.
 */
#ifndef TENURE_REPORT_COVERAGE_H
#define TENURE_REPORT_COVERAGE_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

/* A function without source or model. */
typedef struct {
    char *name;
    char *model; /* a line to start from */
    guint32 lost_count, call_count;
} Gap;

typedef struct {
    guint32 allocation_count, followed_count;
    GHashTable *gaps; /* by name */
    bool lists_gaps;
} Coverage;

typedef struct Report Report;
Coverage *report_coverage(Report *report);

void coverage_start(Coverage *coverage);
void coverage_clear(Coverage *coverage);

/* Copies the gap, or adds its counts to those of the same name. */
void coverage_add_gap(Coverage *coverage, const Gap *gap);

#define COVERAGE_TYPE "(uua(ayayuu))"

/* A floating value. */
GVariant *coverage_pack(const Coverage *coverage);
void coverage_add_packed(Coverage *coverage, GVariant *packed);

/* A clause for the closing line. */
void coverage_summarise(const Coverage *coverage, GString *out);
/* The gaps that matter most, if they were asked for. */
void coverage_list_gaps(const Coverage *coverage, GString *out);
json_t *coverage_to_json(const Coverage *coverage);

#endif
