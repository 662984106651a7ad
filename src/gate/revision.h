/* How a git working tree differed at an earlier revision. Reading it changes nothing on disk. */
#ifndef TENURE_GATE_REVISION_H
#define TENURE_GATE_REVISION_H

#include <glib.h>
#include <stdbool.h>

/* Paths are absolute. A file that has been renamed since goes by its new name. */
typedef struct {
    char *top;            /* of the working tree, without symbolic links */
    GHashTable *contents; /* path -> GBytes, for the files that had other contents */
    GHashTable *absent;   /* the set of files that were not there */
} Revision;

/* `folder` is any folder of the working tree. */
Revision *revision_read(const char *folder, const char *name, GError **error);
void revision_free(Revision *revision);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Revision, revision_free)

/* Both follow symbolic links, since a database may reach the tree through any. */
bool revision_covers(const Revision *revision, const char *path);
bool revision_lacks(const Revision *revision, const char *path);

#endif
