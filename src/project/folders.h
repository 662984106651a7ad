/* The files below folders. All paths are absolute. */
#ifndef TENURE_PROJECT_FOLDERS_H
#define TENURE_PROJECT_FOLDERS_H

#include "project/listing.h"

/* Lists named files, and the C files below named folders, with a guessed include path. */
void list_paths(Listing *listing, char **paths, bool takes_any_language);

/* The paths of the `.c` files below a folder, but for those in a build folder. */
GPtrArray *c_files_below(const char *folder);

#endif
