/* An include path for a folder that has no compilation database. */
#ifndef TENURE_PROJECT_GUESS_H
#define TENURE_PROJECT_GUESS_H

#include <tenure/annotations.h>

#include "project/listing.h"

typedef struct Guess Guess;

/* Finds the folders that the `#include`s of `sources` need beyond the user's flags. Headers are
 * picked from `others`, where the earlier of two wins, with a remark. Both lists hold paths. */
Guess *tn_own guess_new(Listing *listing, const GPtrArray *sources, const GPtrArray *others);
void guess_free(Guess *tn_own guess);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Guess, guess_free)

/* The flags for one of the sources. Unreference the list. */
GPtrArray *guess_flags(Guess *guess, const char *source);

#endif
