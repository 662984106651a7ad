/* A test is lowered to branches on the compared values themselves, so that `!!(p != NULL)` inside
 * `likely(...)` tells the analysis as much as `p` does. */
#include "front/conditions.h"

#include "front/calls.h"
#include "front/constants.h"
#include "front/places.h"
#include "front/types.h"

/* The text that a branch is reported with, and whether it says the opposite of the node tested. */
typedef struct {
    Node *text;
    bool is_negated;
} Wording;

static bool is_comparison(const Node *node, Operator *operation) {
    return node->kind == CXCursor_BinaryOperator && operator_of(node, operation) &&
           *operation >= OPERATOR_EQUAL;
}

static bool is_logical(const Node *node) {
    return is_binary(node, CXBinaryOperator_LAnd) || is_binary(node, CXBinaryOperator_LOr);
}

/* Looks through whatever leaves zero as zero, and anything else as something else. */
static Node *truth_of(Builder *builder, Node *node) {
    for (;;) {
        node = bare(builder, node);
        Node *inner = expected_value(builder, node);
        if (!inner && is_cast(node)) {
            inner = last_child(builder, node);
            TypeId to = value_type(builder, node);
            if (is_lvalue(builder, bare(builder, inner)) ||
                (type_row(builder, to)->kind != TYPE_BOOL &&
                 !conversion_is_exact(builder, value_type(builder, inner), to)))
                return node;
        }
        if (!inner)
            return node;
        node = inner;
    }
}

/* For `TEST != 0` and `TEST == 0`, where TEST is itself a test: that. */
static Node *retested(Builder *builder, Node *node) {
    if (!is_binary(node, CXBinaryOperator_NE) && !is_binary(node, CXBinaryOperator_EQ))
        return NULL;
    Node *right = child(builder, node, 1);
    if (!is_constant(builder, right) || right->value)
        return NULL;
    Node *left = truth_of(builder, child(builder, node, 0));
    Operator operation;
    bool is_test =
        is_logical(left) || is_comparison(left, &operation) || is_unary(left, CXUnaryOperator_LNot);
    return is_test ? left : NULL;
}

static Operator mirrored(Operator operation) {
    switch (operation) {
    case OPERATOR_LESS:
        return OPERATOR_GREATER;
    case OPERATOR_LESS_EQUAL:
        return OPERATOR_GREATER_EQUAL;
    case OPERATOR_GREATER:
        return OPERATOR_LESS;
    case OPERATOR_GREATER_EQUAL:
        return OPERATOR_LESS_EQUAL;
    default:
        return operation;
    }
}

static void branch(Flow *flow, Block exit, Wording wording) {
    if (exit.a.kind == OPERAND_INTEGER) {
        if (exit.b.kind == OPERAND_INTEGER && exit.operation <= OPERATOR_NOT_EQUAL) {
            bool holds = (exit.a.integer == exit.b.integer) == (exit.operation == OPERATOR_EQUAL);
            jump(flow, holds ? exit.next : exit.otherwise);
            return;
        }
        Operand constant = exit.a;
        exit.a = exit.b;
        exit.b = constant;
        exit.operation = mirrored(exit.operation);
    }
    exit.exit = EXIT_BRANCH;
    exit.is_negated = wording.is_negated;
    exit.span = node_span(flow->builder, wording.text);
    end_block(flow, exit);
}

static void branch_on_value(Flow *flow, Operand value, BlockId yes, BlockId no, Wording wording) {
    branch(flow,
           (Block){.operation = OPERATOR_NOT_EQUAL,
                   .a = value,
                   .b = integer_operand(value.type, 0),
                   .next = yes,
                   .otherwise = no},
           wording);
}

static void test_leaf(Flow *flow, Node *node, BlockId yes, BlockId no, Wording wording) {
    Builder *builder = flow->builder;
    Node *outer = enter_site(flow, wording.text);
    Operator operation;
    if (is_comparison(node, &operation)) {
        Block exit = {.operation = operation, .next = yes, .otherwise = no};
        Operands operands =
            lower_pair(flow, child(builder, node, 0), child(builder, node, 1), &exit.a, &exit.b);
        branch(flow, exit, wording);
        close_operands(flow, operands);
    } else {
        branch_on_value(flow, lower_value(flow, node), yes, no, wording);
    }
    flow->site = outer;
}

static void test(Flow *flow, Node *node, BlockId yes, BlockId no, Wording wording) {
    Builder *builder = flow->builder;
    node = truth_of(builder, node);
    Wording opposite = {wording.text, !wording.is_negated};
    Node *inner;
    if (is_constant(builder, node)) {
        jump(flow, node->value ? yes : no);
    } else if (is_unary(node, CXUnaryOperator_LNot)) {
        test(flow, child(builder, node, 0), no, yes, opposite);
    } else if ((inner = retested(builder, node))) {
        if (node->operation == CXBinaryOperator_NE)
            test(flow, inner, yes, no, wording);
        else
            test(flow, inner, no, yes, opposite);
    } else if (is_logical(node)) {
        BlockId second = new_block(flow);
        bool is_and = node->operation == CXBinaryOperator_LAnd;
        lower_condition(flow, child(builder, node, 0), is_and ? second : yes, is_and ? no : second);
        start_block(flow, second);
        lower_condition(flow, child(builder, node, 1), yes, no);
    } else if (is_binary(node, CXBinaryOperator_Comma)) {
        Node *outer = enter_site(flow, wording.text);
        lower_effects(flow, child(builder, node, 0));
        flow->site = outer;
        lower_condition(flow, child(builder, node, 1), yes, no);
    } else if (node->kind == CXCursor_ConditionalOperator) {
        BlockId arms[] = {new_block(flow), new_block(flow)};
        lower_condition(flow, child(builder, node, 0), arms[0], arms[1]);
        for (uint32_t i = 0; i < 2; i++) {
            start_block(flow, arms[i]);
            lower_condition(flow, child(builder, node, i + 1), yes, no);
        }
    } else {
        test_leaf(flow, node, yes, no, wording);
    }
}

void lower_condition(Flow *flow, Node *node, BlockId yes, BlockId no) {
    test(flow, node, yes, no, (Wording){.text = node});
}

/* The place where several arms leave their value; none if there is no value to keep. */
static PlaceId meeting_place(Flow *flow, Node *node, Wish wish) {
    TypeId type = value_type(flow->builder, node);
    if (wish.is_discarded || type_row(flow->builder, type)->kind == TYPE_VOID)
        return (PlaceId){0};
    return wish.place.index ? wish.place : new_temporary(flow, type);
}

static Operand value_met(Flow *flow, Node *node, PlaceId result) {
    return result.index ? read_place(flow, result)
                        : unknown_operand(value_type(flow->builder, node));
}

Operand lower_logical(Flow *flow, Node *node, Wish wish) {
    PlaceId result = meeting_place(flow, node, wish);
    BlockId outcomes[] = {new_block(flow), new_block(flow)}, end = new_block(flow);
    lower_condition(flow, node, outcomes[1], outcomes[0]);
    for (int truth = 1; truth >= 0; truth--) {
        start_block(flow, outcomes[truth]);
        if (result.index)
            emit_copy(flow, result, integer_operand(value_type(flow->builder, node), truth));
        jump(flow, end);
    }
    start_block(flow, end);
    return value_met(flow, node, result);
}

static void lower_arm(Flow *flow, BlockId block, Node *arm, PlaceId result, BlockId end) {
    start_block(flow, block);
    if (result.index)
        lower_into(flow, arm, result);
    else
        lower_effects(flow, arm);
    jump(flow, end);
}

static void lower_or_else(Flow *flow, Node *node, PlaceId result, BlockId end) {
    Node *first = child(flow->builder, node, 0);
    BlockId yes = new_block(flow), no = new_block(flow);
    Operand value = lower_value(flow, first);
    branch_on_value(flow, value, yes, no, (Wording){.text = first});
    start_block(flow, yes);
    if (result.index && (value.kind != OPERAND_PLACE || value.place.index != result.index))
        emit_copy(flow, result, value);
    jump(flow, end);
    lower_arm(flow, no, child(flow->builder, node, 1), result, end);
}

static void lower_any_arm(Flow *flow, Node *node, PlaceId result, BlockId end) {
    Builder *builder = flow->builder;
    uint32_t count = child_count(builder, node);
    for (uint32_t i = 0; i < count; i++) {
        BlockId taken = new_block(flow), passed = new_block(flow);
        if (i + 1 < count)
            branch_on_value(flow, unknown_operand(int_type(builder)), taken, passed,
                            (Wording){.text = node});
        lower_arm(flow, taken, child(builder, node, i), result, end);
        start_block(flow, passed);
    }
}

Operand lower_selection(Flow *flow, Node *node, Wish wish) {
    Builder *builder = flow->builder;
    Node *condition = child(builder, node, 0);
    bool is_plain = node->kind == CXCursor_ConditionalOperator;
    if (is_plain && is_constant(builder, condition))
        return evaluate(flow, child(builder, node, condition->value ? 1 : 2), wish);

    PlaceId result = meeting_place(flow, node, wish);
    BlockId end = new_block(flow);
    if (is_plain) {
        BlockId yes = new_block(flow), no = new_block(flow);
        lower_condition(flow, condition, yes, no);
        lower_arm(flow, yes, child(builder, node, 1), result, end);
        lower_arm(flow, no, child(builder, node, 2), result, end);
    } else if (node->kind == NODE_OR_ELSE) {
        lower_or_else(flow, node, result, end);
    } else {
        lower_any_arm(flow, node, result, end);
    }
    start_block(flow, end);
    return value_met(flow, node, result);
}
