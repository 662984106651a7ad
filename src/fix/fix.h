/* Patches for findings.
 *
 * A finding gets one only when the patched source parses, the finding is gone, and nothing new is
 * found at any tier. Many patches are tried in one check, each in a function of its own:
 *
 *     fixer = fixer_new(report);       of the whole project, before anything is set aside
 *     fixer_draft(fixer, program, inference);       for each program, once findings are listed
 *     while ((texts = fixer_next_trial(fixer)))
 *         fixer_judge(fixer, a check with those texts);
 */
#ifndef TENURE_FIX_FIX_H
#define TENURE_FIX_FIX_H

#include <tenure/annotations.h>

#include "edit/edits.h"
#include "infer/infer.h"
#include "report/report.h"

typedef struct Fixer Fixer;

/* The patches of the report's findings live as long as the fixer. */
Fixer *tn_own fixer_new(Report *report);
void fixer_free(Fixer *tn_own fixer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fixer, fixer_free)

bool fixer_has_findings(const Fixer *fixer);
void fixer_draft(Fixer *fixer, const Program *program, const Inference *inference);

/* Adds the texts to try to an overlay. False when each finding has its patch, or will get none. */
bool fixer_next_trial(Fixer *fixer, GHashTable *overlay);

/* `patched` is NULL when the project could not be read. */
void fixer_judge(Fixer *fixer, const Report *patched, const LoadedProject *loaded);

/* Starts the trials of the patches together. Those that do not go with the others are left out. */
void fixer_combine(Fixer *fixer);

typedef struct {
    size_t mended;  /* findings that the edits end */
    size_t put_off; /* those whose patch does not go with the others */
} Tally;

/* Then gives each patch its diff, and returns the edits that go together. NULL when a file has
 * changed meanwhile. */
Edits *fixer_edits(Fixer *fixer, Tally *tally, GError **error);

#endif
