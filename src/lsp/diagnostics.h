/* A report as the editor shows it: diagnostics, and the code actions that answer them. */
#ifndef TENURE_LSP_DIAGNOSTICS_H
#define TENURE_LSP_DIAGNOSTICS_H

#include "lsp/workspace.h"
#include "project/project.h"
#include "report/report.h"

/* From URIs to arrays: each exit of a listed finding, and whatever was not analysed. */
json_t *diagnostics_of(const Workspace *workspace, const Report *report,
                       const LoadedProject *loaded);

/* The files that were edited and are not yet shown, with those that their last findings lead
 * through, as the units name them. NULL when there are none. */
GHashTable *files_in_focus(const Workspace *workspace, const json_t *published,
                           const LoadedProject *loaded);

/* Adds one that is no finding. */
void diagnostics_add_remark(json_t *diagnostics, const Workspace *workspace, Sources *sources,
                            Location where, const char *text);

/* Drops the findings that have no exit on the lines of the range. */
void keep_findings_in(Report *report, const Workspace *workspace, const Document *document,
                      const json_t *range);

/* For those that are left: the patch, and a comment for each exit in the range. */
json_t *code_actions_of(const Workspace *workspace, const Report *report, const Document *document,
                        const json_t *range);

bool ranges_share_line(const json_t *a, const json_t *b);

#endif
