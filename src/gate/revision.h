/* A git revision, seen as a checkout of it in the place of today's working tree would be.
 *
 * git checks the files that differ out into a temporary folder, and an overlay puts them in their
 * places. Neither the tree nor the repository is changed. Files that git ignores are seen as they
 * are today, since nothing would parse without the generated headers, but their past is not known.
 */
#ifndef TENURE_GATE_REVISION_H
#define TENURE_GATE_REVISION_H

#include <glib.h>
#include <stdbool.h>
#include <tenure/annotations.h>

/* Paths are absolute, and without symbolic links. */
typedef struct {
    char *top;            /* of the working tree */
    GHashTable *contents; /* the overlay */
    GHashTable *absent;   /* the set of files that were not there, or are not to be parsed */
    GHashTable *known;    /* the set of files that the revision has */
    GHashTable *renamed;  /* from the old path to today's */
    GPtrArray *deleted;   /* the paths that are gone today, renamed ones too */
    GPtrArray *sources;   /* of Source: those of them that are to be parsed; it may be NULL */
    char *checkout;
} Revision;

/* `folder` is any folder of the working tree. */
Revision *tn_own revision_read(const char *folder, const char *name, GError **error);
void revision_free(Revision *tn_own revision);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Revision, revision_free)

/* These follow symbolic links, since a database may reach the tree through any. */
bool revision_covers(const Revision *revision, const char *path);
bool revision_lacks(const Revision *revision, const char *path);
bool revision_knows(const Revision *revision, const char *path);

/* For a header that the revision includes and does not have, and so must have generated: shows the
 * files of that name as they are today. False when there is none. */
bool revision_reveal(Revision *revision, const char *included);

#endif
