/* What a replay knows beyond the range of each term: chains of comparisons, and the values that the
 * whole program gives to a place.
 */
#ifndef TENURE_INFER_DOMAIN_ORDER_H
#define TENURE_INFER_DOMAIN_ORDER_H

#include "infer/domain/walk.h"

/* Do the state's comparisons go round in a circle, such as `a < b`, `b < c` and `c <= a`? */
bool order_is_circular(const State *state, const Term *from);

/* Does the state rule out every value that the program gives to what the term was read from? */
bool needs_unseen_value(const Walk *walk, const State *state, const Term *term);

#endif
