/* Takes an analysis from an earlier run when all that its walk would read is unchanged.
 *
 * An analysis is stored under a hash of its inputs, among them the *contents* of its callees'
 * summaries. So an edit spreads to callers only as far as it changes what they are told.
 */
#ifndef TENURE_INFER_RECALL_H
#define TENURE_INFER_RECALL_H

#include "infer/analyse.h"
#include "infer/infer.h"

typedef struct Recall Recall;

/* `models` is their key from before they were read. */
Recall *recall_open(const Knowledge *knowledge, const CacheKey *unit_keys, CacheKey models);

/* Does what `analyse` does, from any thread. Every summary in the knowledge must come from here. */
Analysis recall_analyse(Recall *recall, const Routine *routine, unsigned pass, Pool *scratch,
                        Pool *lasting);

/* Stores what was new. */
void recall_save(Recall *recall);
void recall_free(Recall *recall);

#endif
