/* Initialisers: statements for a local, and Initial rows for a variable with static storage. */
#ifndef TENURE_FRONT_INITIALISERS_H
#define TENURE_FRONT_INITIALISERS_H

#include "front/flow.h"

void initialise_place(Flow *flow, PlaceId place, Node *initialiser);
void initialise_symbol(Builder *builder, SymbolId symbol, Node *initialiser);

#endif
