/* Which functions make their results, and which only borrow an argument, by their callers' votes.
 */
#ifndef TENURE_OWNERSHIP_VOTES_H
#define TENURE_OWNERSHIP_VOTES_H

#include "ownership/effects.h"

/* The releasers must be known. */
void votes_poll(EffectTable *effect_table, const Model *const *model_of);

#endif
