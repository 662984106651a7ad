/* A shard is a file of parsed sources: entries of the cache, which one run writes for another.
 *
 * In memory it is a table from each entry's key, as GBytes, to the entry, a GVariant.
 */
#ifndef TENURE_PROJECT_SHARDS_H
#define TENURE_PROJECT_SHARDS_H

#include <glib.h>
#include <stdbool.h>

GHashTable *shard_new(void);

/* Adds the entries of the file, or of each `*.parsed` below the folder. */
bool shard_read(GHashTable *shard, const char *path, GError **error);

bool shard_write(GHashTable *shard, const char *path, GError **error);

#endif
