/* Stores over an owning field of a record that is already in use.
 *
 * Paths see a lost old value only where they know that there is one. This check reads the text for
 * signs that there is: the function looks at the old value, or grows the buffer to a new capacity,
 * or the field is one that the program fills at birth or replaces with care.
 */
#ifndef TENURE_INFER_CHECKS_OVERWRITES_H
#define TENURE_INFER_CHECKS_OVERWRITES_H

#include "infer/story/describe.h"

/* Returns `known`, the faults that paths have found in the routine, with these added. */
Faults overwrites_check(const Knowledge *knowledge, const Routine *routine, Faults known,
                        Pool *lasting);

#endif
