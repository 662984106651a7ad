/* Takes an analysis from an earlier run when all that its walk would read is unchanged.
 *
 * An analysis is stored under a hash of its inputs, among them the *contents* of its callees'
 * summaries. So an edit spreads to callers only as far as it changes what they are told.
 */
#ifndef TENURE_INFER_CACHE_MEMO_H
#define TENURE_INFER_CACHE_MEMO_H

#include "infer/cache/marks.h"
#include "infer/execute/analyse.h"

typedef struct Memo Memo;

typedef struct {
    Summary summary;
    Digest digest; /* of its contents */
    Digest key;    /* of the analysis that it is part of */
} KnownSummary;

/* For a summary from `memo_analyse`, or NULL. */
static inline const KnownSummary *memo_known(const Summary *summary) {
    return (const KnownSummary *)summary;
}

/* `models` is their key from before they were read. */
Memo *memo_open(const Knowledge *knowledge, const CacheKey *unit_keys, CacheKey models);

/* Does what `analyse` does, from any thread. Every summary in the knowledge must come from here. */
Analysis memo_analyse(Memo *memo, const Routine *routine, unsigned pass, Pool *scratch,
                      Pool *lasting);

const Digests *memo_digests(const Memo *memo);
Cache *memo_cache(const Memo *memo);
Marks *memo_marks(const Memo *memo);

/* Stores what was new. Nothing may be analysed after it. */
void memo_save(Memo *memo);
void memo_free(Memo *memo);

#endif
