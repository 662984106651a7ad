/* Hashes of all that the search for faults reads beyond what a walk for a summary does.
 *
 * What any search may read is in one hash. Each of the other *dependencies* has its own, which also
 * says whose it is: a dependency is unchanged if its old hash is among today's. A search that comes
 * to read something new must have it added here, and consult it (see knowledge_consult).
 */
#ifndef TENURE_INFER_CACHE_DEPENDENCIES_H
#define TENURE_INFER_CACHE_DEPENDENCIES_H

#include "infer/cache/memo.h"

typedef struct Dependencies Dependencies;

/* The knowledge must be complete, and have its summaries from the memo. */
Dependencies *dependencies_find(const Knowledge *knowledge, const Memo *memo);
void dependencies_free(Dependencies *dependencies);

/* Of the modes in the ownership table, the values of slots, and the releases of handles. */
Digest dependencies_common(const Dependencies *dependencies);

/* `key` is from Knowledge.consulted. */
Digest dependencies_consulted(const Dependencies *dependencies, uint64_t key);

/* Of the unit that has this very string, and so of its lines; 0 if no unit has it. */
Digest dependencies_unit_with(const Dependencies *dependencies, const char *string);

bool dependencies_have(const Dependencies *dependencies, Digest digest);

#endif
