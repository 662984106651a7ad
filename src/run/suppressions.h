/* Leaks that the user accepts, in valgrind's format and in LeakSanitizer's. A file may mix the two.
 *
 * A line that is not understood is an error: one that was passed over could widen a suppression.
 */
#ifndef TENURE_RUN_SUPPRESSIONS_H
#define TENURE_RUN_SUPPRESSIONS_H

#include <glib.h>
#include <stdbool.h>
#include <tenure/annotations.h>

#include "run/symbols.h"

typedef struct Suppressions Suppressions;

/* `paths` ends with NULL, or is NULL. */
Suppressions *tn_own suppressions_read(char **paths, GError **error);
void suppressions_free(Suppressions *tn_own suppressions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Suppressions, suppressions_free)

/* The name of the first that matches a stack of symbols_append_frames, or NULL. valgrind's apply
 * only to memory. */
const char *suppressions_match(const Suppressions *suppressions, Symbols *symbols,
                               const json_t *stack, bool is_memory);

#endif
