/* Runs the analyses of all routines on several threads, callees first.
 *
 * What each reads is fixed by the call graph alone, so the results do not depend on timing.
 */
#ifndef TENURE_INFER_SCHEDULE_H
#define TENURE_INFER_SCHEDULE_H

#include "infer/cache/memo.h"
#include "infer/infer.h"

/* Fills in the knowledge's summaries and `analyses`, by routine. They live in pools that are added
 * to `pools`. `memo` may be NULL. */
void schedule_all(const Knowledge *knowledge, const InferOptions *options, unsigned jobs,
                  Memo *memo, Analysis *analyses, GPtrArray *pools);

#endif
