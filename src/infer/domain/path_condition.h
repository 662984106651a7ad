/* What the branches taken say about values. There is no solver: each term has a range. */
#ifndef TENURE_INFER_DOMAIN_PATH_CONDITION_H
#define TENURE_INFER_DOMAIN_PATH_CONDITION_H

#include "infer/domain/walk.h"

Range range_of(const State *state, const Term *term);

/* Each returns false when the state rules that out; the state is then of no more use. */
bool assume_range(Walk *walk, State *state, const Term *term, Range range);
bool assume(Walk *walk, State *state, Operator operation, const Term *a, const Term *b);

/* Is this the value that stands for no resource: NULL, or a negative descriptor? */
bool is_nothing(const State *state, const Term *value);

/* A pointer that may be NULL for all we know, though we have seen nothing that makes it so. */
static inline bool is_open_pointer(const State *state, const Term *value) {
    return value->is_pointer && !value->has_fresh && value->kind != TERM_EITHER &&
           !range_is(range_of(state, value), 0);
}

/* Is the object, or one that it was loaded from, NULL here? */
bool is_absent(const State *state, const Term *object);

/* Puts another new object, or a constant, everywhere in the place of a new object. */
void substitute(Walk *walk, State *state, const Term *from, const Term *to);

#endif
