/* Makes a variable tell at run time whether it owns its object, as Rust's drop flags do.
 *
 * Where paths meet that own the object and paths that do not, no release is right for all. Either
 * the variable is emptied where it gives the object up, or a flag is set where it gets one.
 */
#ifndef TENURE_FIX_MARKS_H
#define TENURE_FIX_MARKS_H

#include "fix/patch.h"
#include "fix/subject.h"

/* Adds `p = NULL;` after the releases and hand-overs from which a loss can be reached. */
bool mark_moves(Draft *draft, Subject *subject, const Finding *finding);

/* Adds `owns_p = 1;` after the origin, and returns that name; or NULL. */
const char *mark_origin(Draft *draft, Subject *subject, const Finding *finding);

#endif
