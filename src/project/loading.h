/* Gets the unit of each source. Results are gathered by source, so their timing cannot show. */
#ifndef TENURE_PROJECT_LOADING_H
#define TENURE_PROJECT_LOADING_H

#include "project/listing.h"

typedef struct {
    LoadedProject result;
    GArray *parses;     /* of Parse */
    GPtrArray *widened; /* of Source: those that were parsed again for a named header */
    Unit *unit_rows;
    const Unit **units;
    CacheKey *keys;
} Loading;

/* Adds the sources' problems to those of the listing. */
void loading_run(Loading *loading, Listing *listing, GHashTable *substitutes,
                 const LoadOptions *options);

void loading_clear(Loading *loading);

#endif
