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
#include "ownership/rules.h"

typedef enum { VERDICT_REFUTED, VERDICT_DOUBTFUL, VERDICT_CONFIRMED } Verdict;

typedef struct {
    const Candidate *candidate; /* once confirmed, as the replay saw it */
    Verdict verdict;
} Trial;

/* In between, the walk follows exact paths. */
void replay_open(Walk *walk, Replay *replay);
void replay_close(Walk *walk);

/* Readies it for an undirected run over a body whose search took that many steps. */
void replay_restart(Walk *walk, uint64_t search_steps);

/* `trials` start as doubtful. The walk has just done its search. */
void replay_all(Walk *walk, Trial *trials, uint32_t count);

/* Where `goto`s lead to the place of a leak, adds witnesses for each that loses the object, and for
 * the way without one. */
void replay_jumps(Walk *walk, const Candidate *leak, GPtrArray *found);

/* Did a join lose an object that the user has a name for? */
static inline bool ending_wants_replay(const Ending *ending) {
    return ending->kind == ENDING_JOIN && ending->name && rule_is_on(RULE_JOINED_OBJECTS);
}

/* Adds the candidates about that object which exact paths show. */
void replay_lost(Walk *walk, const Ending *ending, GPtrArray *found);

/* Follows the paths through a release of a field, and adds the candidates that leave it stale. */
void replay_release(Walk *walk, const Span *release, GPtrArray *found);

#endif
