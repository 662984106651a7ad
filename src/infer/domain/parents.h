/* Objects that live as long as another: talloc's children, and what a getter lends.
 *
 * A child is a new object that is not ours, so it cannot leak. It is released with its parent,
 * unless it has escaped: code that we did not follow may have moved it to another.
 */
#ifndef TENURE_INFER_DOMAIN_PARENTS_H
#define TENURE_INFER_DOMAIN_PARENTS_H

#include "infer/domain/objects.h"

/* Moves an object under a parent. One that is not borrowed is ours when the parent is NULL. */
void parent_set(Walk *walk, State *state, const Term *child, const Term *parent);

void parent_release_children(Walk *walk, State *state, const Term *parent, Release how);

/* Forgets the parents that a caller could not name. */
void parents_prune(State *state);

#endif
