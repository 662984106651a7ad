/* Which prefixes are worth precompiling. Most of a parse goes to headers that other files read too.
 */
#ifndef TENURE_PROJECT_PREFIX_PLAN_H
#define TENURE_PROJECT_PREFIX_PLAN_H

#include "project/prefix/candidates.h"
#include "project/prefix/groups.h"

typedef struct {
    guint source;     /* its place in the list that the plan was made for */
    const Step *last; /* the prefix as this source has it */
} PrefixUser;

typedef struct {
    const Group *group;
    GArray *users; /* of PrefixUser */
} Prefix;

typedef struct {
    GArray *prefixes;                         /* of Prefix; no source is in two */
    GPtrArray *groups, *headers, *candidates; /* what they point into */
    HeaderTexts *texts;
} Plan;

/* The arguments are those of groups_find. */
Plan plan_make(const GPtrArray *sources, GHashTable *pinned);

void plan_clear(Plan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, plan_clear)

#endif
