/* What a result was read from, and whether that still is as it was.
 *
 * A list of inputs is a run of strings, each an InputKind followed by an absolute path. Files that
 * were looked for and not found count too: a new header can hide one later in the include path.
 */
#ifndef TENURE_CACHE_INPUTS_H
#define TENURE_CACHE_INPUTS_H

#include <string.h>
#include <tenure/annotations.h>

#include "cache/cache.h"

typedef enum {
    INPUT_READ = 'r',
    INPUT_MISSING = 'm',
    INPUT_PRESENT = 'p',
    INPUT_LIBRARY = 'l', /* too large to hash at each run, so it counts by size and date */
} InputKind;

static inline void inputs_add(GString *inputs, InputKind kind, const char *path) {
    g_string_append_c(inputs, kind);
    g_string_append_len(inputs, path, strlen(path) + 1);
}

/* Tells base/read_files.h of the files that were read. A census does so by itself. */
void inputs_note_read(const char *inputs, size_t size);

/* The state of the files. It looks at each one once, however many lists name it. */
typedef struct Census Census;

/* A text of the overlay counts in the place of its file. A list is refused if it has a path that
 * the overlay redirects, or a file that has changed since `stable_since`. Either may be NULL. Paths
 * below `root` count from there. */
Census *tn_own census_new(const char *root, GHashTable *overlay,
                          const struct timespec *stable_since);

/* Adds the state of the inputs to `key`. False when one is not as its kind says, or is refused. */
bool census_add(Census *census, const char *inputs, size_t size, CacheKey *key);

void census_free(Census *tn_own census);

#endif
