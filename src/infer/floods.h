/* When most callers of a function seem to misuse it, it is we who have misread it. */
#ifndef TENURE_INFER_FLOODS_H
#define TENURE_INFER_FLOODS_H

#include "infer/inference.h"

/* The set of the names of such functions. */
GHashTable *floods_find(const Inference *inference);

#endif
