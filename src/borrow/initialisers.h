/* The addresses that a global starts with, which no statement stores. */
#ifndef TENURE_BORROW_INITIALISERS_H
#define TENURE_BORROW_INITIALISERS_H

#include "borrow/callees.h"
#include "borrow/flow.h"

/* The function that the initial names, or NULL. */
const Entity *initial_function(const Module *module, const Initial *initial);

void check_initial(Flow *flow, Callees *callees, const Module *module, const Initial *initial);

#endif
