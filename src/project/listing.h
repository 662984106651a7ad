/* The files of a project while they are gathered. The first entry for a file is the one kept. */
#ifndef TENURE_PROJECT_LISTING_H
#define TENURE_PROJECT_LISTING_H

#include "project/flags.h"
#include "project/project.h"
#include "project/source.h"

typedef struct {
    const ProjectInputs *inputs;
    GPtrArray *user_flags;
    GPtrArray *sources; /* of Source */
    GHashTable *seen;   /* the sources' paths, with symbolic links resolved */
    GArray *problems;   /* of Problem */
    GStringChunk *texts;
} Listing;

/* The file gets both lists of flags, in this order. */
void listing_add(Listing *listing, const char *path, const char *folder, const GPtrArray *flags,
                 const GPtrArray *added);

/* Copies the problem's texts. */
void listing_complain(Listing *listing, Problem problem);

/* database.c: false when no entry at all could be read. */
bool list_database(Listing *listing, const char *path, GError **error);

/* folders.c: named files, and the C files below named folders. The paths are absolute. */
void list_paths(Listing *listing, char **paths);

/* Whether the path is, or holds, a `.c` file that is not excluded. */
bool has_c_files(Listing *listing, const char *path);

#endif
