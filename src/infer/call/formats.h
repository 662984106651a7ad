/* Formats that say what becomes of the arguments after them: `%ms`, Python's `N`, GVariant's `&s`.
 */
#ifndef TENURE_INFER_CALL_FORMATS_H
#define TENURE_INFER_CALL_FORMATS_H

#include "infer/call/call.h"

/* The model with a role for each argument of this call. Where the format is no literal, or goes on
 * in a way that is not understood, the roles are those that claim the least. */
const Model *format_expand(Walk *walk, const Call *call, const Model *model);

#endif
