/* Which parameters may outlive a call? A flow-insensitive escape analysis of the whole program.
 *
 * It follows the pointer itself and not what it leads to, so it stays sharp where summaries blur:
 * in recursion, in long functions and behind function pointers.
 */
#ifndef TENURE_OWNERSHIP_ESCAPES_H
#define TENURE_OWNERSHIP_ESCAPES_H

#include "ownership/effects.h"

/* Sets `escapes` and `returns` in all the effects. */
void escapes_find(EffectTable *effect_table, const Model *const *model_of);

#endif
