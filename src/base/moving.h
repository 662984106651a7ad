/* Stored paths, when the folder that they were below is now another. */
#ifndef TENURE_BASE_MOVING_H
#define TENURE_BASE_MOVING_H

#include <glib.h>

typedef struct {
    const char *from, *to; /* absolute, and not `/` */
} Move;

/* What follows the folder in a path that is it or is below it; else NULL. */
const char *path_past(const char *folder, const char *path);

/* A copy in which each byte string that is such a path has moved. NULL if one has the folder's path
 * amid other text. */
GVariant *move_variant(Move move, GVariant *value);

#endif
