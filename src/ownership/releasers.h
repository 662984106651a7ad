/* Which functions release their arguments, or what those point to. */
#ifndef TENURE_OWNERSHIP_RELEASERS_H
#define TENURE_OWNERSHIP_RELEASERS_H

#include "ownership/effects.h"

void releasers_find(EffectTable *effect_table, const Model *const *model_of);

#endif
