/* Stores of a new object into an owning field of a record that is already in use.
 *
 * Paths lose sight of a field's old value across large callees and in large callers. This check
 * reads the text instead, and so asks for more: the field is replaced with care elsewhere, or is
 * tested here and may hold something, or is filled when its record is made and the function is
 * named like a setter. */
#ifndef TENURE_INFER_CHECKS_SETTERS_H
#define TENURE_INFER_CHECKS_SETTERS_H

#include "infer/story/describe.h"

/* Returns `known`, the faults that paths have found in the routine, with these added. */
Faults setters_check(const Knowledge *knowledge, const Routine *routine, Faults known,
                     Pool *lasting);

#endif
