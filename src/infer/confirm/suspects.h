/* Releases of a field that the text does not clear afterwards. The search may have lost the object
 * in a join, so a replay is sent through each. */
#ifndef TENURE_INFER_CONFIRM_SUSPECTS_H
#define TENURE_INFER_CONFIRM_SUSPECTS_H

#include "infer/domain/walk.h"

/* The next such call after `earlier`, which is NULL at first; NULL when there is none. */
const Statement *suspects_next(const Knowledge *knowledge, const Routine *routine,
                               const Statement *earlier);

#endif
