/* Expressions that become control flow. */
#ifndef TENURE_FRONT_CONDITIONS_H
#define TENURE_FRONT_CONDITIONS_H

#include "front/expressions.h"

/* Ends the current block: control goes on in `yes` or in `no`. */
void lower_condition(Flow *flow, Node *node, BlockId yes, BlockId no);

/* The value of `&&` or `||`. */
Operand lower_logical(Flow *flow, Node *node, Wish wish);

/* The value of `?:`, or of a `_Generic` whose arm could not be told. */
Operand lower_selection(Flow *flow, Node *node, Wish wish);

#endif
