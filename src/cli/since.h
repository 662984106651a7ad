/* The project as it was at the revision that `--since` names.
 *
 * The build of that time is not known, so its files are parsed with today's flags and settings.
 */
#ifndef TENURE_CLI_SINCE_H
#define TENURE_CLI_SINCE_H

#include "cli/pipeline.h"

/* Against another repository's history nothing would have changed, and every finding be old. */
bool since_check_repository(const Revision *revision, const LoadedProject *loaded, GError **error);

typedef struct {
    Inputs *inputs;
    Pipeline *pipeline; /* NULL when none of the files existed then */
    Report *report;
} Past;

Past past_load(const Pipeline *present, Revision *revision);
void past_clear(Past *past);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Past, past_clear)

#endif
