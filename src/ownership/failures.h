/* Which functions fail only when memory has run out.
 *
 * Paths alone seldom tell: a function that grows a buffer also checks its arguments, and its sizes
 * for overflow. So this goes by what it is called, and by its asking nothing of the system.
 */
#ifndef TENURE_OWNERSHIP_FAILURES_H
#define TENURE_OWNERSHIP_FAILURES_H

#include "ownership/effects.h"

/* Sets `may_be_refused` in all the effects. */
void failures_find(EffectTable *effect_table, const Model *const *model_of);

bool fails_for_memory(const EffectTable *effect_table, const Model *const *model_of,
                      const Entity *function);

#endif
