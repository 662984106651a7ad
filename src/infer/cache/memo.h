/* Takes an analysis from an earlier run when all that its walk would read is unchanged.
 *
 * An analysis is stored under a hash of its inputs, among them the *contents* of its callees'
 * summaries. So an edit spreads to callers only as far as it changes what they are told.
 */
#ifndef TENURE_INFER_CACHE_MEMO_H
#define TENURE_INFER_CACHE_MEMO_H

#include "cache/cache.h"
#include "infer/execute/analyse.h"

typedef struct Memo Memo;

/* `models` is their key from before they were read. */
Memo *memo_open(const Knowledge *knowledge, const CacheKey *unit_keys, CacheKey models);

/* Does what `analyse` does, from any thread. Every summary in the knowledge must come from here. */
Analysis memo_analyse(Memo *memo, const Routine *routine, unsigned pass, Pool *scratch,
                      Pool *lasting);

/* Stores what was new. */
void memo_save(Memo *memo);
void memo_free(Memo *memo);

#endif
