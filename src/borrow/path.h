/* Building paths, naming them, and telling when two overlap.
 *
 * `p.a` and `p.b` never do; `p` and `p.a` always do; `a[i]` and `a[j]` are assumed to. Saying
 * "disjoint" wrongly is unsound, so unknown means overlap.
 */
#ifndef TENURE_BORROW_PATH_H
#define TENURE_BORROW_PATH_H

#include "borrow/flow.h"

/* Makes the variable and its root. */
Variable *variable_new(Flow *flow, VariableKind kind, const char *name, Span span,
                       const Shape *shape, Regions regions);

/* Equal steps from one path give the same path. */
Path *path_field(Flow *flow, Path *record, const Module *module, const Field *field);
Path *path_deref(Flow *flow, Path *pointer);
Path *path_element(Flow *flow, Path *array);
Path *path_neighbour(Flow *flow, Path *path);
Path *path_cast(Flow *flow, Path *path, const Shape *shape);

/* Does the body treat it as the first of several elements? */
bool path_has_neighbours(const Path *path);

bool path_is_in_element(const Path *path);
bool path_is_prefix(const Path *prefix, const Path *path);

/* Is it a field that one of libtenure's headers declares with this mark? */
bool path_has_mark(const Path *path, const char *mark);

/* Is it the `self` of a trait object, whose target has a type that only its methods know? */
bool path_is_erased(const Path *path);

/* An owning pointer or handle, or a payload of an enum that may own something. */
bool path_is_owner(const Path *path);

/* How far below a path an access goes. */
typedef enum {
    DEPTH_VALUE, /* not past a pointer */
    DEPTH_OWNED, /* past owners, but not past borrows */
    DEPTH_ALL,
} Depth;

bool access_reaches(const Path *access, Depth depth, const Path *other);

/* As C writes it, between backquotes, or in words for a temporary. */
const char *path_name(const Flow *flow, const Path *path);

#endif
