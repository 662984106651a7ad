/* Which sources could share a prefix: those whose flags are equal but for loose macros.
 *
 * A macro is loose when few sources agree on its value, as with the kernel's -DKBUILD_MODNAME. A
 * prefix is built without it, and is used only if it proves not to ask for it.
 */
#ifndef TENURE_PROJECT_PREFIX_GROUPS_H
#define TENURE_PROJECT_PREFIX_GROUPS_H

#include "project/job/source.h"

typedef struct {
    GArray *members;   /* of guint: places in the list of sources */
    GHashTable *loose; /* the set of the macros' names */
} Group;

/* Of Group. `sources` holds Source, and `pinned` names the macros that may not be loose. */
GPtrArray *groups_find(const GPtrArray *sources, GHashTable *pinned);

/* The source's flags without its loose macros, whose names are added to the set unless it is NULL.
 */
char **group_shared_flags(const Group *group, const Source *source, GHashTable *names);

#endif
