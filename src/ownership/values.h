/* The values that the whole program ever gives to a field, a global or a parameter.
 *
 * It is read off the text, and takes no account of what is written as bytes. So it may lack a
 * value, and serves only to doubt a path, never to rule one out.
 */
#ifndef TENURE_OWNERSHIP_VALUES_H
#define TENURE_OWNERSHIP_VALUES_H

#include "ownership/effects.h"

enum { MOST_VALUES = 8, SOME_ADDRESS = 1 };

typedef struct {
    int64_t at[MOST_VALUES]; /* for a pointer, 0 and SOME_ADDRESS */
    uint8_t count;
    bool is_open; /* it may have others */
} ValueSet;

typedef struct Values Values;

/* The result lives in the pool. */
const Values *values_find(const EffectTable *effects, Pool *pool);

const ValueSet *values_of_slot(const Values *values, Slot slot);
const ValueSet *values_of_parameter(const Values *values, const Routine *routine, uint32_t index);

#endif
