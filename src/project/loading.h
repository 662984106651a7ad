/* Gets the unit of each source. Results are gathered by source, so their timing cannot show. */
#ifndef TENURE_PROJECT_LOADING_H
#define TENURE_PROJECT_LOADING_H

#include "project/listing.h"

typedef struct {
    LoadedProject result;
    struct Slot *slots; /* one for each source */
    size_t slot_count;
    const Unit **units;
    CacheKey *keys;
} Loading;

/* Adds the sources' problems to those of the listing. */
void loading_run(Loading *loading, Listing *listing, GHashTable *substitutes,
                 const LoadOptions *options);

void loading_clear(Loading *loading);

#endif
