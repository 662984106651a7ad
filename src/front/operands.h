/* Records which statements belong to operands whose order C leaves open (see Evaluation).
 *
 *     Operands operands = open_operands(flow, EVALUATION_OPERATION, has_effects(flow, node));
 *     enter_operand(flow, operands, 0);   ...
 *     enter_operand(flow, operands, 1);   ...
 *     join_operands(flow, operands);      the statement that uses them
 *     close_operands(flow, operands);
 */
#ifndef TENURE_FRONT_OPERANDS_H
#define TENURE_FRONT_OPERANDS_H

#include "front/flow.h"

typedef struct {
    EvaluationId outer, whole; /* equal when nothing is recorded */
} Operands;

static inline EvaluationId add_evaluation(Flow *flow, Evaluation row) {
    g_array_append_val(flow->builder->evaluations, row);
    return flow->evaluation = (EvaluationId){++flow->body.evaluations.count};
}

static inline bool has_effects(Flow *flow, Node *node) {
    return node_effects(flow->builder, node) & (EFFECT_CALL | EFFECT_WRITE);
}

static inline Operands open_operands(Flow *flow, EvaluationKind kind, bool order_matters) {
    EvaluationId outer = flow->evaluation;
    return (Operands){outer,
                      order_matters ? add_evaluation(flow, (Evaluation){outer, kind, 0}) : outer};
}

static inline void enter_operand(Flow *flow, Operands operands, uint32_t position) {
    if (operands.whole.index != operands.outer.index)
        add_evaluation(flow, (Evaluation){operands.whole, EVALUATION_OPERAND, position});
}

static inline void join_operands(Flow *flow, Operands operands) {
    flow->evaluation = operands.whole;
}

static inline void close_operands(Flow *flow, Operands operands) {
    flow->evaluation = operands.outer;
}

#endif
