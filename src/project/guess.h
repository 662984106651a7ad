/* An include path for a folder that has no compilation database. */
#ifndef TENURE_PROJECT_GUESS_H
#define TENURE_PROJECT_GUESS_H

#include <glib.h>

/* Flags for the folders that the `#include`s of `sources` need beyond `given_flags`. Headers are
 * picked from `others`, where the earlier of two wins. All three hold strings. */
GPtrArray *guess_include_path(const GPtrArray *sources, const GPtrArray *others,
                              const GPtrArray *given_flags);

#endif
