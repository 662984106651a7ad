/* Lowers expressions to operands, with no more temporaries than their order of evaluation needs. */
#ifndef TENURE_FRONT_EXPRESSIONS_H
#define TENURE_FRONT_EXPRESSIONS_H

#include "front/operands.h"

/* Where a value is wanted. All zero means anywhere. */
typedef struct {
    PlaceId place; /* a hint: the result may be computed straight into it */
    bool is_discarded;
} Wish;

Operand evaluate(Flow *flow, Node *node, Wish wish);
Operand lower_value(Flow *flow, Node *node);
void lower_into(Flow *flow, Node *node, PlaceId target);
void lower_effects(Flow *flow, Node *node);

/* Emits the statement with the wished place, or a new temporary, as its target, and reads that. */
Operand produce(Flow *flow, Statement statement, TypeId type, Wish wish);
/* target = target OPERATOR amount, for a number or a pointer. */
void update_place(Flow *flow, PlaceId target, Operator operation, Operand amount);

/* A variable-length array, or a pointer to one. The lengths are evaluated where its type is named.
 */
bool is_variably_modified(CXType type);
/* The effects of the first `count` children, which are such lengths. */
void lower_lengths(Flow *flow, Node *node, uint32_t count);

/* Whether converting leaves every value as it is, taken as 64 bits. */
bool conversion_is_exact(const Builder *builder, TypeId from, TypeId to);
Operand string_operand(Builder *builder, Node *literal);

/* The operands of a binary operator. The caller uses them, and then closes the result. */
Operands lower_pair(Flow *flow, Node *left, Node *right, Operand *a, Operand *b);

#endif
