/* `--fix`: reorders the fields of C structs in their source.
 *
 * A struct is changed only if nothing in the sources depends on its order, every initialiser of it
 * can be given designators, and the changed sources still compile and make it smaller.
 */
#ifndef TENURE_LAYOUT_FIX_FIX_H
#define TENURE_LAYOUT_FIX_FIX_H

#include "layout/readers/sources.h"

typedef struct {
    char **patterns;
    char **paths;             /* as the user named them, or NULL */
    bool writes;              /* otherwise a diff is printed */
    bool headers_are_private; /* no header is installed, whatever it looks like */
} FixOptions;

/* Says on standard error what was changed and what was refused. */
bool fix_sources(const Project *project, const FixOptions *options, GError **error);

#endif
