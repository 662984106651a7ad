/* What becomes of the value in one variable, along the edges of a body and with no other state. */
#ifndef TENURE_OWNERSHIP_FATES_H
#define TENURE_OWNERSHIP_FATES_H

#include "ownership/effects.h"

typedef enum {
    FATE_RELEASED = 1,
    FATE_LEFT = 2, /* the function returns, or the variable is assigned, first */
} Fate;

/* The variable that a call's argument releases; 0 for none. */
uint32_t released_variable(const Text *text, const Effects *effects, const Statement *call,
                           uint32_t argument);

/* The fates on all the paths that start after a statement, or at the entry when it is NULL. Those
 * on which the variable is NULL, or that end the process, have none. */
unsigned fates_after(const EffectTable *effect_table, const Text *text, const Statement *start,
                     uint32_t variable);

/* Marks, by block, those that may run after the statement; with a result, after it has returned
 * that. */
void blocks_after(const Text *text, const Statement *start, const int64_t *result,
                  bool *is_reached);

/* Is it released on some path on which the call has succeeded? */
bool is_released_after_success(const EffectTable *effect_table, const Text *text,
                               const Statement *call, uint32_t variable);

#endif
