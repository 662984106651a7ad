/* Which definitions the errors of a file have touched.
 *
 * clang drops a bad expression, and silently drops one that uses a bad declaration. What is left
 * could look like a leak, so such a function is not lowered.
 */
#ifndef TENURE_FRONT_DAMAGE_H
#define TENURE_FRONT_DAMAGE_H

#include <clang-c/Index.h>
#include <glib.h>
#include <stdbool.h>

/* Whether it is clang's refusal of gcc's `malloc(releaser)`. */
bool refuses_releaser(CXDiagnostic diagnostic);

/* False also when clang only drops an attribute that gcc accepts. */
bool is_real_error(CXDiagnostic diagnostic);

/* The places of the errors, in order. */
GArray *damage_find(CXTranslationUnit tu);

/* Why the definition cannot be trusted, or NULL. */
const char *damage_to(const GArray *damage, CXCursor definition);

#endif
