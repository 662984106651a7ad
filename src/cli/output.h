/* Where the report of a check goes, and in which form. */
#ifndef TENURE_CLI_OUTPUT_H
#define TENURE_CLI_OUTPUT_H

#include "report/report.h"

typedef enum { FORMAT_TEXT, FORMAT_LINE, FORMAT_JSON, FORMAT_SARIF, FORMAT_HTML } Format;
typedef enum { COLOUR_AUTO, COLOUR_ALWAYS, COLOUR_NEVER } ColourChoice;

typedef struct {
    Format format;
    ColourChoice colour;
    const char *path; /* NULL: standard output */
} Output;

/* From the values of --format, --color and --output, each of which may be NULL. */
bool output_choose(Output *output, const char *format, const char *colour, const char *path,
                   GError **error);

bool output_has_colour(const Output *output, int descriptor);

/* Writes a settled report. Unless that puts the closing line on standard output, the line and the
 * skipped functions go to standard error, so that a person always sees them. */
bool output_write(const Output *output, const Report *report, GError **error);

#endif
