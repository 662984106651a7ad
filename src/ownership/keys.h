/* Functions that look a node up by a key, and those that go on to release it. */
#ifndef TENURE_OWNERSHIP_KEYS_H
#define TENURE_OWNERSHIP_KEYS_H

#include "ownership/effects.h"

void keys_find(EffectTable *effect_table);

/* The variable whose own key the call is given, to remove that very node; 0 for none. */
uint32_t keys_removed_variable(const EffectTable *effect_table, const Text *text,
                               const Statement *call);

#endif
