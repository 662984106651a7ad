/* Atomic builtins as the plain loads, stores and arithmetic that one thread would see, so that an
 * atomic reference count reads like any other. */
#include <string.h>

#include "front/calls.h"
#include "front/places.h"
#include "front/spans.h"
#include "front/types.h"

static const struct {
    const char *name;
    Operator operation;
} ARITHMETIC[] = {{"_add", OPERATOR_ADD},
                  {"_sub", OPERATOR_SUBTRACT},
                  {"_and", OPERATOR_AND},
                  {"_or", OPERATOR_OR},
                  {"_xor", OPERATOR_XOR}};

/* `__sync_fetch_and_add` and `__sync_add_and_fetch` both have an "and" that is no operation. */
static bool find_arithmetic(const char *name, Operator *operation) {
    g_autoptr(GString) words = g_string_new(name);
    if (g_str_has_prefix(name, "__sync_"))
        g_string_replace(words, "_and_", "_", 1);
    for (size_t i = 0; i < G_N_ELEMENTS(ARITHMETIC); i++) {
        if (strstr(words->str, ARITHMETIC[i].name)) {
            *operation = ARITHMETIC[i].operation;
            return true;
        }
    }
    return false;
}

static Operand fetch_and_update(Flow *flow, const char *name, PlaceId object, Operand amount,
                                Wish wish) {
    Operand result = read_place(flow, object);
    bool gives_old = strstr(name, "atomic_fetch") || strstr(name, "sync_fetch");
    if (gives_old && !wish.is_discarded)
        result = snapshot(flow, result);
    Operator operation;
    if (find_arithmetic(name, &operation))
        update_place(flow, object, operation, amount);
    else
        emit_copy(flow, object, unknown_operand(result.type));
    return result;
}

static Operand exchange(Flow *flow, PlaceId object, Operand value) {
    Operand old = snapshot(flow, read_place(flow, object));
    emit_copy(flow, object, value);
    return old;
}

/* Whether it succeeds is left open: another thread is the reason that the code asks. On failure
 * the value found goes to `expected`, if that is a place. */
static Operand compare_exchange(Flow *flow, PlaceId object, PlaceId expected, Operand desired,
                                TypeId truth) {
    PlaceId result = new_temporary(flow, truth);
    BlockId succeeds = new_block(flow), fails = new_block(flow), end = new_block(flow);
    end_block(flow, (Block){.exit = EXIT_BRANCH,
                            .operation = OPERATOR_NOT_EQUAL,
                            .a = unknown_operand(truth),
                            .b = integer_operand(truth, 0),
                            .next = succeeds,
                            .otherwise = fails,
                            .span = node_span(flow->builder, flow->site)});
    start_block(flow, succeeds);
    emit_copy(flow, object, desired);
    emit_copy(flow, result, integer_operand(truth, 1));
    jump(flow, end);
    start_block(flow, fails);
    if (expected.index)
        emit_copy(flow, expected, read_place(flow, object));
    emit_copy(flow, result, integer_operand(truth, 0));
    start_block(flow, end);
    return read_place(flow, result);
}

/* gcc's forms without `_n` pass their values by address. */
static Operand atomic_value(Flow *flow, Node *node, bool is_by_address) {
    return is_by_address ? read_place(flow, lower_pointee(flow, node)) : lower_value(flow, node);
}

/* The object is found, and the rest evaluated, as the two sides of an assignment are. The caller's
 * caller closes the operands. */
static PlaceId lower_object(Flow *flow, Node *call, uint32_t which) {
    Operands operands = open_operands(flow, EVALUATION_ASSIGNMENT, true);
    enter_operand(flow, operands, 0);
    PlaceId object = lower_pointee(flow, child(flow->builder, call, which));
    enter_operand(flow, operands, 1);
    return object;
}

/* clang keeps the operands in the order: object, memory order, first value, then the memory order
 * on failure (only when comparing) and the second value. */
static Operand lower_atomic_named(Flow *flow, Node *node, const char *name, Wish wish) {
    Builder *builder = flow->builder;
    TypeId type = value_type(builder, node);
    bool is_by_address = g_str_has_prefix(name, "__atomic_") && !g_str_has_suffix(name, "_n");
    PlaceId object = lower_object(flow, node, 0);
    Node *first = child(builder, node, strstr(name, "_init") ? 1 : 2);

    if (strstr(name, "_load")) {
        if (!is_by_address)
            return read_place(flow, object);
        emit_copy(flow, lower_pointee(flow, first), read_place(flow, object));
    } else if (strstr(name, "_store") || strstr(name, "_init")) {
        emit_copy(flow, object, atomic_value(flow, first, is_by_address));
    } else if (strstr(name, "_compare_exchange")) {
        PlaceId expected = lower_pointee(flow, first);
        Operand desired = atomic_value(flow, child(builder, node, 4), is_by_address);
        return compare_exchange(flow, object, expected, desired, type);
    } else if (strstr(name, "_exchange")) {
        Operand old = exchange(flow, object, atomic_value(flow, first, is_by_address));
        if (!is_by_address)
            return old;
        emit_copy(flow, lower_pointee(flow, child(builder, node, 3)), old);
    } else if (strstr(name, "_fetch")) {
        return fetch_and_update(flow, name, object, lower_value(flow, first), wish);
    } else { /* test_and_set and clear */
        emit_copy(flow, object, unknown_operand(place_type(flow, object)));
    }
    return unknown_operand(type);
}

Operand lower_atomic(Flow *flow, Node *node, Wish wish) {
    Node *outer = enter_site(flow, node);
    Word name = word_at(flow->builder, clang_getCursorLocation(node->cursor));
    EvaluationId around = flow->evaluation;
    Operand result = lower_atomic_named(flow, node, name.text, wish);
    flow->evaluation = around;
    flow->site = outer;
    return result;
}

Operand lower_sync(Flow *flow, Node *call, const char *name, Wish wish) {
    Builder *builder = flow->builder;
    TypeId type = value_type(builder, call);
    if (child_count(builder, call) < 2) /* a barrier */
        return unknown_operand(type);
    PlaceId object = lower_object(flow, call, 1);
    if (strstr(name, "_lock_release")) {
        emit_copy(flow, object, integer_operand(place_type(flow, object), 0));
        return unknown_operand(type);
    }
    Operand value = lower_value(flow, child(builder, call, 2));
    if (strstr(name, "_fetch"))
        return fetch_and_update(flow, name, object, value, wish);
    if (!strstr(name, "_compare_and_swap"))
        return exchange(flow, object, value);

    Operand desired = lower_value(flow, child(builder, call, 3));
    if (strstr(name, "_bool_"))
        return compare_exchange(flow, object, (PlaceId){0}, desired, type);
    /* The caller learns the outcome by comparing the result, so here the comparison decides. */
    Operand old = snapshot(flow, read_place(flow, object));
    BlockId succeeds = new_block(flow), end = new_block(flow);
    end_block(flow, (Block){.exit = EXIT_BRANCH,
                            .operation = OPERATOR_EQUAL,
                            .a = old,
                            .b = value,
                            .next = succeeds,
                            .otherwise = end,
                            .span = node_span(builder, call)});
    start_block(flow, succeeds);
    emit_copy(flow, object, desired);
    start_block(flow, end);
    return old;
}
