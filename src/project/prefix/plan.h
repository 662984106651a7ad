/* Which prefixes are worth precompiling. Most of a parse goes to headers that other files read too.
 */
#ifndef TENURE_PROJECT_PREFIX_PLAN_H
#define TENURE_PROJECT_PREFIX_PLAN_H

#include "project/prefix/candidates.h"
#include "project/source.h"

typedef struct {
    guint source;     /* its place in the list that the plan was made for */
    const Step *last; /* the prefix as this source has it */
} PrefixUser;

typedef struct {
    GPtrArray *prefixes;             /* for each, an array of PrefixUser; no source is in two */
    GPtrArray *headers, *candidates; /* what the steps point into */
} Plan;

/* `sources` holds Source. */
Plan plan_make(const GPtrArray *sources);

void plan_clear(Plan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, plan_clear)

#endif
