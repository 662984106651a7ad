/* Runs the checks that decide which findings get a patch. */
#ifndef TENURE_CLI_FIX_H
#define TENURE_CLI_FIX_H

#include "cli/gate.h"
#include "fix/fix.h"

/* Gives each listed finding of the fixer's report its patch, where one passes. */
void fix_findings(Fixer *fixer, const GateOptions *options, const Pipeline *pipeline);

/* The same, and returns the patches that pass together. */
Edits *fix_together(Fixer *fixer, const GateOptions *options, const Pipeline *pipeline,
                    Tally *tally, GError **error);

/* Appends the closing line of `--fix`. */
void fix_summary(const Report *report, Tally tally, bool is_written, GString *out);

#endif
