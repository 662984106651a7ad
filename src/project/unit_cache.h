/* Keeps the answers of workers between runs, each with the state of the files behind it.
 *
 * Paths below the project's root count from there, so an entry serves any checkout.
 */
#ifndef TENURE_PROJECT_UNIT_CACHE_H
#define TENURE_PROJECT_UNIT_CACHE_H

#include <tenure/annotations.h>

#include "project/parsing.h"

typedef struct UnitCache UnitCache;

/* With `substitutes`, it gives only the answers that they do not touch, and keeps none. */
UnitCache *tn_own unit_cache_open(const char *root, GHashTable *substitutes,
                                  const LoadOptions *options);

/* Gives the parse its answer, if there is one. */
bool unit_cache_get(UnitCache *cache, Parse *parse);

/* Call it after the last get, before any file is read for parsing. */
void unit_cache_start_parsing(UnitCache *cache);

/* Of Parse, with answers. It looks at their files anew, to see that none changed meanwhile, so give
 * it many at a time. */
void unit_cache_put(UnitCache *cache, const GPtrArray *parses);

void unit_cache_close(UnitCache *tn_own cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(UnitCache, unit_cache_close)

#endif
