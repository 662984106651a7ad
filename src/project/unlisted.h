/* What becomes of the files that a database lacks. */
#ifndef TENURE_PROJECT_UNLISTED_H
#define TENURE_PROJECT_UNLISTED_H

#include "project/database.h"

/* Call it after database_list, with the absolute paths that the user named. */
void list_unlisted(const Database *database, Listing *listing, char *const *paths);

#endif
