/* The annotations that inference suggests, and those of them that a finding rules out.
 *
 * A proposal is known by names, not by rows, so it can be found again in the annotated program.
 */
#ifndef TENURE_ANNOTATE_PROPOSALS_H
#define TENURE_ANNOTATE_PROPOSALS_H

#include <tenure/annotations.h>

#include "annotate/patch.h"
#include "infer/infer.h"
#include "report/report.h"

typedef struct Proposals Proposals;

/* Only files for which `may_edit` is true get annotations. */
Proposals *tn_own proposals_new(FileTest *may_edit, void *context);
void proposals_free(Proposals *tn_own proposals);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Proposals, proposals_free)

void proposals_gather(Proposals *proposals, const Program *program, const Inference *inference);

/* These withdraw what is nearest to the finding, or on the line; false when nothing is. */
bool proposals_blame(Proposals *proposals, const Program *annotated, const Finding *finding);
bool proposals_withdraw_line(Proposals *proposals, const char *file, uint32_t line);

size_t proposals_count(const Proposals *proposals, bool withdrawn);

/* Of Patch, ordered by file. They last as long as the proposals. */
GArray *proposals_patches(Proposals *proposals);

#endif
