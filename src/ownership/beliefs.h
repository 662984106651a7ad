/* What to assume of each call wherever the callee's summary has lost track.
 *
 * Three things speak for it: the callee's own text, the votes of all its callers, and the caller at
 * hand. A function that releases a variable on one path believes that it owns it, and that the
 * calls on the way there only borrowed it.
 */
#ifndef TENURE_OWNERSHIP_BELIEFS_H
#define TENURE_OWNERSHIP_BELIEFS_H

#include "ownership/effects.h"

void beliefs_form(EffectTable *effect_table, const Model *const *model_of, Pool *pool);

#endif
