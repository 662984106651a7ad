/* The forms in which a settled report is written. Each appends to `out`. */
#ifndef TENURE_REPORT_FORMATS_H
#define TENURE_REPORT_FORMATS_H

#include <jansson.h>
#include <tenure/annotations.h>

#include "report/report.h"

/* Findings with their source, in the manner of rustc. */
void format_text(const Report *report, bool use_colour, GString *out);
/* `file:line:column: error: ...`, one line a finding, for editors. */
void format_lines(const Report *report, GString *out);
void format_json(const Report *report, GString *out);
void format_sarif(const Report *report, GString *out);
void format_html(const Report *report, GString *out);

/* A warning that the SARIF form is past GitHub's limits, or NULL. */
char *tn_own format_sarif_excess(const Report *report);

/* A sentence on the first places that a finding affects, or NULL. */
char *tn_own format_affected(const Report *report, const Finding *finding);

/* Errors and warnings, one a line. */
void format_complaints(const Report *report, bool use_colour, GString *out);
/* The skipped functions, one a line. */
void format_skipped(const Report *report, GString *out);
/* The closing line, without a line end. It always counts the skipped functions. */
void format_summary(const Report *report, GString *out);

/* Bytes that are not UTF-8, which JSON cannot hold, become U+FFFD. */
json_t *json_text(const char *text);

/* For bytes that must arrive unchanged; NULL where they are UTF-8, which json_text keeps. */
json_t *json_base64_unless_text(const char *bytes);
/* Releases the value. */
void json_append(GString *out, json_t *value, size_t flags);

#endif
