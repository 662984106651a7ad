/* Takes a function's faults, or that it has none, from an earlier run.
 *
 * They are stored with the hash of each dependency that their search consulted, and hold while all
 * of those are unchanged.
 */
#ifndef TENURE_INFER_CACHE_VERDICTS_H
#define TENURE_INFER_CACHE_VERDICTS_H

#include "infer/cache/memo.h"
#include "infer/story/describe.h"

typedef struct Verdicts Verdicts;

Verdicts *verdicts_open(const Knowledge *knowledge, const Memo *memo);

/* Does what `examine` does, from any thread. */
Faults verdicts_examine(Verdicts *verdicts, const Routine *routine, const Analysis *analysis,
                        Pool *scratch, Pool *lasting);

/* Stores what was new. Each pool `lasting` must still be there. */
void verdicts_close(Verdicts *verdicts);

#endif
