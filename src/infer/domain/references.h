/* References to a library's objects, whose counts the program never sees.
 *
 * We hold some references to such an object, and others may hold more. Until it has been shared
 * ours are all that there are, so dropping the last releases it. After that, dropping the last
 * only gives it up: to drop one more is a fault, but to use it need not be.
 */
#ifndef TENURE_INFER_DOMAIN_REFERENCES_H
#define TENURE_INFER_DOMAIN_REFERENCES_H

#include "infer/domain/objects.h"

/* Words before an object, which the program has no reason to read: the size of a mapping, and the
 * newest element of a container that does not release its elements. */
enum { SIZE_OFFSET = -64, HOLDER_OFFSET = -128 };

/* Like `acquire`; an object of a counted family starts with one reference. */
const Term *reference_acquire(Walk *walk, State *state, uint32_t which, uint8_t family);

/* A library may have taken a reference of its own, or the floating one. */
void reference_share(Walk *walk, State *state, const Term *value);

/* A library takes one of our references. */
void reference_give(Walk *walk, State *state, const Term *value);

/* For a count that a library keeps inside the program's own object. Only that of a new object can
 * be known whole; `reference_count` is 0 for any other. */
void reference_start_count(Walk *walk, State *state, const Term *count);
void reference_lower(Walk *walk, State *state, const Term *count, bool releases_at_zero);
int reference_count(const State *state, const Term *count);

/* The first steps of `count_change` and `release`. Each returns whether that was all. */
bool reference_change(Walk *walk, State *state, const Term *object, int change, const Site *inner);
bool reference_release(Walk *walk, State *state, const Term *pointer, Release how);

#endif
