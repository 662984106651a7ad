/* Calls, and the builtins that look like calls. */
#ifndef TENURE_FRONT_CALLS_H
#define TENURE_FRONT_CALLS_H

#include "front/expressions.h"

Operand lower_call(Flow *flow, Node *node, Wish wish);
Operand lower_va_arg(Flow *flow, Node *node, Wish wish);

/* `asm`, or an expression with no meaning here: its operands escape. */
Operand lower_opaque(Flow *flow, Node *node, Wish wish);

/* The first argument of `__builtin_expect` and its like; NULL for any other node. */
Node *expected_value(Builder *builder, Node *node);

/* atomics.c: the `__atomic` and `__c11_atomic` families, and the older `__sync` calls. */
Operand lower_atomic(Flow *flow, Node *node, Wish wish);
Operand lower_sync(Flow *flow, Node *call, const char *name, Wish wish);

#endif
