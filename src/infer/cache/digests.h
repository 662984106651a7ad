/* Hashes of all that a walk may read, so that equal hashes promise equal analyses.
 *
 * A walk reads the program's fields and globals, the models, its own unit, the declarations of the
 * functions that this unit names, and summaries. Whatever else it comes to read must be added here.
 * The lines of other files are left out: only findings show them (see dependencies.h).
 */
#ifndef TENURE_INFER_CACHE_DIGESTS_H
#define TENURE_INFER_CACHE_DIGESTS_H

#include "cache/cache.h"
#include "infer/domain/walk.h"

typedef uint64_t Digest;

typedef struct {
    /* Of the fields, globals and models. Slots mean the same in programs that share it. */
    Digest world;
    Digest *identities; /* by entity: tells it from all others, whatever its number */
    Digest *routines;   /* by routine: all that it reads but summaries */
    Digest *units;      /* by module: its text, and so its lines */
    uint32_t slot_count;
} Digests;

Digest digest_bytes(Digest digest, const void *bytes, size_t size);
Digest digest_text(Digest digest, const char *text);

#define DIGEST(digest, ...)                                                                        \
    digest_bytes(digest, (const uint64_t[]){__VA_ARGS__}, sizeof((const uint64_t[]){__VA_ARGS__}))

/* `unit_keys` is by module. The result lives in `pool`. */
Digests digests_find(const Knowledge *knowledge, const CacheKey *unit_keys, CacheKey models,
                     Pool *pool);

/* The module whose unit a walk of the routine reads. */
static inline const Module *routine_module(const Routine *routine) {
    return (routine->function ?: routine->targets.functions[0])->module;
}

#endif
