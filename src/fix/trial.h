/* What a check of patched texts says about the patches. */
#ifndef TENURE_FIX_TRIAL_H
#define TENURE_FIX_TRIAL_H

#include "fix/patch.h"
#include "project/project.h"
#include "report/report.h"

/* What the report had before any patch. */
typedef struct {
    GHashTable *faults, *exits, *gaps;
} Known;

Known known_of(const Report *report);
void known_clear(Known *known);

typedef struct {
    const Known *known;
    Sources *sources;    /* as they are without patches */
    GHashTable *changes; /* path -> the sorted GArray of Change that was applied */
    const Report *patched;
    const LoadedProject *loaded;
} Outcome;

/* Of Location, in the unpatched text: each new finding, error or skipped function, and each added
 * call that a compiler would warn of. Line 0 stands for a whole file. */
GArray *outcome_harms(const Outcome *outcome);

bool outcome_ends(const Outcome *outcome, const Finding *finding);

/* The name of a skipped function, where it is defined. */
Location skipped_location(const Skipped *skipped, const LoadedProject *loaded);

/* The line and column of an offset. */
Location location_of_offset(Sources *sources, const char *file, size_t offset);

#endif
