/* What the manual says of each kind of finding. */
#ifndef TENURE_REPORT_MANUAL_H
#define TENURE_REPORT_MANUAL_H

#include <tenure/annotations.h>

/* The kind's section of docs/errors.md, without its heading: a paragraph with the rule, then
 * examples. Release either with g_free. */
char *tn_own manual_markdown(const char *kind);
/* The same with its examples indented. */
char *tn_own manual_text(const char *kind);

#endif
