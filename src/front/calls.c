/* Arguments are evaluated from left to right, as clang does. */
#include "front/calls.h"

#include <string.h>

#include "front/attributes.h"
#include "front/constants.h"
#include "front/operands.h"
#include "front/places.h"
#include "front/spans.h"
#include "front/symbols.h"
#include "front/types.h"

/* The name of the builtin that a call names; empty for any other call. */
static Word builtin_called(Builder *builder, Node *call) {
    Word name = {""};
    Node *callee = uncast(builder, child(builder, call, 0));
    /* The name of a builtin that is no library function has a placeholder for a type. */
    if (callee->kind != CXCursor_DeclRefExpr ||
        clang_getCursorType(callee->cursor).kind != CXType_Unexposed)
        return name;
    CXString spelling = clang_getCursorSpelling(callee->cursor);
    if (g_str_has_prefix(clang_getCString(spelling), "__"))
        g_strlcpy(name.text, clang_getCString(spelling), sizeof name.text);
    clang_disposeString(spelling);
    return name;
}

static bool only_passes_value(const char *name) {
    return g_str_has_prefix(name, "__builtin_expect") ||
           g_str_equal(name, "__builtin_unpredictable") ||
           g_str_equal(name, "__builtin_assume_aligned");
}

Node *expected_value(Builder *builder, Node *node) {
    if (node->kind != CXCursor_CallExpr || !only_passes_value(builtin_called(builder, node).text))
        return NULL;
    return child(builder, node, 1);
}

static Operand address_operand(Flow *flow, Node *lvalue) {
    PlaceId place = lower_place(flow, lvalue);
    return produce(flow, (Statement){.kind = STATEMENT_ADDRESS, .a = read_place(flow, place)},
                   pointer_to(flow->builder, place_type(flow, place)), (Wish){0});
}

/* Where `va_list` is an array the operand has decayed; elsewhere it is the object itself. */
static Operand object_or_value(Flow *flow, Node *node) {
    return is_lvalue(flow->builder, bare(flow->builder, node)) ? address_operand(flow, node)
                                                               : lower_value(flow, node);
}

Operand lower_va_arg(Flow *flow, Node *node, Wish wish) {
    Builder *builder = flow->builder;
    Operand list = object_or_value(flow, last_child(builder, node));
    return produce(
        flow, (Statement){.kind = STATEMENT_VA_ARG, .a = list, .span = node_span(builder, node)},
        value_type(builder, node), wish);
}

/* Lowers the children from `first` on into consecutive arguments. */
static Rows lower_arguments(Flow *flow, Node *node, uint32_t first,
                            Operand (*lower)(Flow *, Node *), Operands operands) {
    Builder *builder = flow->builder;
    uint32_t count = child_count(builder, node) - MIN(first, node->child_count);
    struct {
        Argument argument;
        unsigned later_effects;
    } *list = obstack_alloc(&builder->nodes, count * sizeof *list);
    unsigned effects = 0;
    for (uint32_t i = count; i-- > 0;) {
        list[i].later_effects = effects;
        if (i)
            effects |= node_effects(builder, child(builder, node, first + i));
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        Node *argument = child(builder, node, first + i);
        if (!clang_isExpression(argument->cursor.kind))
            continue;
        Node *outer = enter_site(flow, argument);
        enter_operand(flow, operands, first + i);
        Operand value = kept_through(flow, lower(flow, argument), list[i].later_effects);
        list[kept++].argument = (Argument){value, node_span(builder, argument)};
        flow->site = outer;
    }
    Rows rows = {builder->arguments->len, kept};
    for (uint32_t i = 0; i < kept; i++)
        g_array_append_val(builder->arguments, list[i].argument);
    return rows;
}

/* Emits a statement whose result may be unwanted or void. */
static Operand finish(Flow *flow, Statement statement, TypeId type, Wish wish) {
    if (!wish.is_discarded && type_row(flow->builder, type)->kind != TYPE_VOID)
        return produce(flow, statement, type, wish);
    emit(flow, statement);
    return unknown_operand(type);
}

Operand lower_opaque(Flow *flow, Node *node, Wish wish) {
    Statement statement = {.kind = STATEMENT_OPAQUE, .span = node_span(flow->builder, node)};
    statement.arguments = lower_arguments(flow, node, 0, object_or_value, (Operands){0});
    return finish(flow, statement, value_type(flow->builder, node), wish);
}

/* False for a builtin that is lowered like any other call. */
static bool lower_builtin(Flow *flow, Node *node, const char *name, Wish wish, Operand *result) {
    Builder *builder = flow->builder;
    TypeId type = value_type(builder, node);
    *result = unknown_operand(type);
    if (g_str_has_prefix(name, "__sync_")) {
        EvaluationId around = flow->evaluation;
        *result = lower_sync(flow, node, name, wish);
        flow->evaluation = around;
        return true;
    }
    if (only_passes_value(name)) {
        *result = evaluate(flow, child(builder, node, 1), wish);
        return true;
    }
    if (!g_str_has_prefix(name, "__builtin_"))
        return g_str_has_suffix(name, "_fence");
    name += strlen("__builtin_");

    int64_t value = 0;
    if (g_str_equal(name, "unreachable")) {
        end_block(flow, (Block){.exit = EXIT_NEVER, .span = node_span(builder, node)});
    } else if (g_str_equal(name, "constant_p") || g_str_equal(name, "classify_type")) {
        clang_folds(node, &value);
        *result = integer_operand(type, value);
    } else if (g_str_has_suffix(name, "va_start")) {
        emit(flow, (Statement){.kind = STATEMENT_VA_START,
                               .a = object_or_value(flow, child(builder, node, 1))});
    } else if (g_str_equal(name, "va_copy")) {
        Operand to = object_or_value(flow, child(builder, node, 1));
        Operand from = object_or_value(flow, child(builder, node, 2));
        emit(flow, (Statement){.kind = STATEMENT_VA_COPY, .a = to, .b = from});
    } else if (g_str_equal(name, "prefetch")) {
        lower_effects(flow, child(builder, node, 1));
    } else {
        return g_str_equal(name, "va_end") || g_str_equal(name, "assume") ||
               g_str_has_suffix(name, "object_size");
    }
    return true;
}

/* The optimiser removes every such call from a program that builds, by what it knows of the
 * callers. Taken as written, an assertion that an argument is constant would end every path. */
static bool is_static_assertion(Builder *builder, Node *call) {
    if (child_count(builder, call) > 1 ||
        type_row(builder, value_type(builder, call))->kind != TYPE_VOID)
        return false;
    CXCursor callee = clang_getCursorReferenced(call->cursor);
    return callee.kind == CXCursor_FunctionDecl && attributes_of(builder, callee).fails_the_build;
}

static Operand lower_plain_call(Flow *flow, Node *node, Wish wish) {
    Builder *builder = flow->builder;
    if (is_static_assertion(builder, node))
        return unknown_operand(value_type(builder, node));
    Node *callee = child(builder, node, 0);
    uint32_t count = child_count(builder, node);
    bool order_matters = false;
    if (count > 2 || uncast(builder, callee)->kind != CXCursor_DeclRefExpr)
        for (uint32_t i = 0; i < count; i++)
            order_matters |= has_effects(flow, child(builder, node, i));
    Operands operands = open_operands(flow, EVALUATION_OPERATION, order_matters);
    enter_operand(flow, operands, 0);
    Statement call = {.kind = STATEMENT_CALL, .a = lower_value(flow, callee)};
    if (call.a.kind == OPERAND_PLACE) {
        unsigned effects = 0;
        for (uint32_t i = 1; i < count; i++)
            effects |= node_effects(builder, child(builder, node, i));
        call.a = kept_through(flow, call.a, effects);
    }
    call.arguments = lower_arguments(flow, node, 1, lower_value, operands);
    join_operands(flow, operands);

    TypeId function = type_row(builder, call.a.type)->target;
    bool is_noreturn = type_row(builder, function)->is_noreturn;
    if (call.a.kind == OPERAND_SYMBOL) {
        function = symbol_row(builder, call.a.symbol)->type;
        is_noreturn |= symbol_row(builder, call.a.symbol)->is_noreturn;
    }
    TypeId type = value_type(builder, node);
    type = with_tags_of(builder, type, type_row(builder, function)->target);
    Operand result = finish(flow, call, type, wish);
    close_operands(flow, operands);
    if (is_noreturn)
        end_block(flow, (Block){.exit = EXIT_NEVER, .span = node_span(builder, node)});
    return result;
}

Operand lower_call(Flow *flow, Node *node, Wish wish) {
    Node *outer = enter_site(flow, node);
    Word builtin = builtin_called(flow->builder, node);
    Operand result;
    if (!*builtin.text || !lower_builtin(flow, node, builtin.text, wish, &result))
        result = lower_plain_call(flow, node, wish);
    flow->site = outer;
    return result;
}
