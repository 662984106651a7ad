/* Walks one routine, with the summaries of its callees. */
#ifndef TENURE_INFER_EXECUTE_ANALYSE_H
#define TENURE_INFER_EXECUTE_ANALYSE_H

#include "infer/checks/fields.h"

typedef struct {
    const Summary *summary;
    Observations observations;
    const Ending *endings; /* for each allocating call, one release and each cause of loss */
    const Disposal *disposals;
    uint32_t cost; /* in steps */
    bool has_candidates;
    bool is_over_budget;
} Analysis;

/* The result lives in `lasting`; `scratch` is reset. */
Analysis analyse(const Knowledge *knowledge, const Routine *routine, unsigned pass, Pool *scratch,
                 Pool *lasting);

/* Closing a walk resets `scratch`. */
void walk_open(Walk *walk, const Knowledge *knowledge, const Routine *routine, Pool *scratch);
void walk_close(Walk *walk);

/* Forgets what the paths so far have done, but for the notes on terms. */
void walk_restart(Walk *walk);

/* Follows the body's paths, again if need be, and returns the candidates on those that go on to
 * return. They last until the walk is closed. */
GPtrArray *walk_search(Walk *walk, bool *is_whole);

/* Those seen since the last time. */
GPtrArray *walk_take_candidates(Walk *walk);

#endif
