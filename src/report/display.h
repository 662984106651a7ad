/* Users' bytes, made fit to show.
 *
 * Whatever comes out is valid UTF-8 that cannot move the cursor, change colours or reorder the text
 * around it.
 */
#ifndef TENURE_REPORT_DISPLAY_H
#define TENURE_REPORT_DISPLAY_H

#include <glib.h>
#include <tenure/annotations.h>

#include "report/sources.h"

/* A tab becomes four spaces. */
void display_append(GString *out, Text text);
void display_append_string(GString *out, const char *text);

/* The same as a new string. */
char *tn_own display_text(Text text);
char *tn_own display_string(const char *text);

/* How many columns of a terminal the text takes once it is displayed. */
size_t display_width(Text text);

/* As much of the start or the end of the text as fits in that many columns. */
Text display_head(Text text, size_t width);
Text display_tail(Text text, size_t width);

#endif
