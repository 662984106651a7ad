/* Operands whose order C leaves open. lower.h has the checks that are made while lowering. */
#ifndef TENURE_BORROW_ORDER_H
#define TENURE_BORROW_ORDER_H

#include "borrow/flow.h"

void extents_open(Flow *flow, const Body *body);
void extents_add(Flow *flow, uint32_t point);

/* Reports each change that another operand's access may come after, or be divided by. */
void check_unordered_accesses(Flow *flow);

bool is_used_by_another_operand(const Flow *flow, const Variable *variable, const Event *event);

/* Reports each change that another order would put between the loan and `use`, where it is live. */
void check_unordered_loan(Flow *flow, const Event *loan, const Event *use,
                          bool (*breaks)(const Event *access, const Event *loan));

#endif
