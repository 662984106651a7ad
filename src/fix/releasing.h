/* Which calls are there to release an argument, and whether they follow what it points to. */
#ifndef TENURE_FIX_RELEASING_H
#define TENURE_FIX_RELEASING_H

#include "fix/subject.h"

/* `is_named_like_release` would take `freeze` and `finish` too. */
bool has_release_word(const char *name);

/* The argument that a call is there to release, or -1. */
int released_argument(const Function *function, const Statement *call);

bool subject_is_released_by(const Subject *subject, const Item *item);

/* With `if (owned) free(p);` the author has said when to release it. */
bool is_guarded_release(const Function *function, const Syntax *statement);

/* The place that an argument is, or is the address of; or none. */
PlaceId argument_place(const Function *function, const Statement *call, uint32_t index);

/* Does it leave alone what the object points to? */
bool is_shallow(const Entity *callee, uint32_t index);
bool is_shallow_release(const Function *function, const Statement *call, uint32_t index);

#endif
