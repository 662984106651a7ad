/* Lowers statements, and with them whole functions. */
#ifndef TENURE_FRONT_STATEMENTS_H
#define TENURE_FRONT_STATEMENTS_H

#include "front/expressions.h"

/* Adds the body to the unit. With a `flaw`, it gets its parameters but no blocks. */
void lower_function_body(Builder *builder, CXCursor definition, const char *flaw);

Operand lower_statement_expression(Flow *flow, Node *node, Wish wish);

/* `&&label` makes the label a target of every computed goto. */
void note_addressed_label(Flow *flow, Node *address);

#endif
