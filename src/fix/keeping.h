/* Signs that a call keeps an argument, where inference takes it only to look.
 *
 * A leak of an object that was kept after all is the commonest false finding, and its patch is a
 * use after release. So a sign that is too weak to silence a finding still withholds the patch.
 */
#ifndef TENURE_FIX_KEEPING_H
#define TENURE_FIX_KEEPING_H

#include "fix/function.h"

/* Has it a word such as "insert" or "register" in it? */
bool is_named_like_keeper(const char *name);

/* `role` is what inference says of the argument when the call's result is in the range. */
bool may_keep(const Function *caller, const Statement *call, const Entity *callee,
              uint32_t argument, ParameterRole role, Range result);

#endif
