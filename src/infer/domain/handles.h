/* What a path knows of the kind of a handle: a small record, passed by value, that stands for one
 * reference to a counted object. */
#ifndef TENURE_INFER_DOMAIN_HANDLES_H
#define TENURE_INFER_DOMAIN_HANDLES_H

#include "infer/domain/walk.h"

/* A branch has told something of the handle's kind, which may be one that needs no release. */
void handle_learn_kind(Walk *walk, State *state, const Term *pointer);

#endif
