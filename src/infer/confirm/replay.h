/* Confirms a candidate by seeing it again on one exact path.
 *
 * A search joins paths and trusts summaries, so it may see what cannot happen. A replay does
 * neither: it inlines the callees that matter, and where paths grow too many it drops some. What it
 * sees has a witness. What it does not see is refuted if it dropped nothing, and doubtful if it
 * did.
 */
#ifndef TENURE_INFER_CONFIRM_REPLAY_H
#define TENURE_INFER_CONFIRM_REPLAY_H

#include "infer/domain/candidates.h"

typedef enum { VERDICT_REFUTED, VERDICT_DOUBTFUL, VERDICT_CONFIRMED } Verdict;

typedef struct {
    const Candidate *candidate; /* once confirmed, as the replay saw it */
    Verdict verdict;
} Trial;

/* `trials` start as doubtful. The walk has done its search. */
void replay_all(Walk *walk, Trial *trials, uint32_t count);

#endif
