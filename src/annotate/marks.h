/* The names that an annotated file defines, and the files where they would mean something else. */
#ifndef TENURE_ANNOTATE_MARKS_H
#define TENURE_ANNOTATE_MARKS_H

#include "project/project.h"

/* With these lines, the project builds as before and needs no new file, whichever marks its authors
 * add later. */
extern const char MARK_DEFINITIONS[];

/* Whether the marks are defined at `place` in the text, in every configuration. */
bool marks_are_defined(const char *text, const char *place);

/* The set of paths, without symbolic links, that share a translation unit with a use of a mark's
 * name for something else. A line for each such use is added to `reasons`. */
GHashTable *marks_clashes(const Project *project, GString *reasons);

#endif
