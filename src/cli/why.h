/* `tenure check --why`: says what became of the objects made or released at a place. */
#ifndef TENURE_CLI_WHY_H
#define TENURE_CLI_WHY_H

#include "cli/pipeline.h"

/* Each place is FILE:LINE, or the name of a function. */
bool why_print(const Pipeline *pipeline, Report *report, char *const *places, GError **error);

/* Paths as the report shows them. */
FileNames why_file_names(const Report *report);

#endif
