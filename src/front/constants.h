/* Folds constant expressions, each node once. */
#ifndef TENURE_FRONT_CONSTANTS_H
#define TENURE_FRONT_CONSTANTS_H

#include "front/syntax.h"

/* Whether the node is an integer or pointer of known value, with no side effect. The value is then
 * in node->value. */
bool is_constant(Builder *builder, Node *node);

/* The value where C demands a constant, as in a case label. */
int64_t required_constant(Builder *builder, Node *node);

/* Asks clang, which also knows the values of `const` variables and of builtins. */
bool clang_folds(Node *node, int64_t *value);

int64_t wrapped_to(const Type *type, int64_t value);

/* The operator of a binary or compound assignment node. False for `&&`, `||`, `=` and `,`. */
bool operator_of(const Node *node, Operator *operation);

#endif
