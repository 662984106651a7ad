/* One function a kind of statement. */
#include "front/statements.h"

#include <string.h>

#include "front/asm_labels.h"
#include "front/attributes.h"
#include "front/calls.h"
#include "front/conditions.h"
#include "front/constants.h"
#include "front/for_headers.h"
#include "front/initialisers.h"
#include "front/places.h"
#include "front/spans.h"
#include "front/symbols.h"
#include "front/types.h"

typedef struct Switch {
    GArray *cases;
    BlockId otherwise;
    const Scope *scope;
    TypeId type;
    Node *condition;
} Switch;

static void lower_statement(Flow *flow, Node *node);

/* The arm of an `if` and the body of a loop are scopes even without braces. */
static void lower_scoped(Flow *flow, Node *node) {
    const Scope *outer = flow->scope;
    lower_statement(flow, node);
    leave_scope(flow, outer, node);
}

static void lower_children(Flow *flow, Node *node) {
    for (uint32_t i = 0; i < child_count(flow->builder, node); i++)
        lower_statement(flow, child(flow->builder, node, i));
}

static BlockId label_block(Flow *flow, CXCursor label) {
    BlockId block = {index_map_get(&flow->label_blocks, cursor_key(label))};
    if (!block.index) {
        block = new_block(flow);
        index_map_put(&flow->label_blocks, cursor_key(label), block.index);
    }
    return block;
}

/* The block that a `goto` or a `&&label` names. */
static BlockId block_named(Flow *flow, Node *node) {
    return label_block(flow, clang_getCursorReferenced(child(flow->builder, node, 0)->cursor));
}

void note_addressed_label(Flow *flow, Node *address) {
    BlockId block = block_named(flow, address);
    g_array_append_val(flow->addressed_labels, block);
}

static enum CXChildVisitResult note_labels(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                           CXClientData data) {
    Flow *flow = data;
    if (cursor.kind == CXCursor_AddrLabelExpr)
        note_addressed_label(flow, syntax_root(flow->builder, cursor));
    return CXChildVisit_Recurse;
}

static LocalId declare_local(Flow *flow, CXCursor declaration, TypeId type) {
    Builder *builder = flow->builder;
    Attributes attributes = attributes_of(builder, declaration);
    Local row = {.name = declared_name(builder, declaration),
                 .attributes = attributes.annotations,
                 .type = type,
                 .is_volatile = clang_isVolatileQualifiedType(
                     clang_getCanonicalType(clang_getCursorType(declaration)))};
    row.span = span_of_name(builder, declaration, row.name);
    if (attributes.cleanup.index) {
        row.cleanup = function_named(builder, attributes.cleanup);
        if (!row.cleanup.index)
            flow_fail(flow, "a `cleanup` function is not declared at file scope");
    }
    LocalId local = add_local(flow, row);
    index_map_put(&flow->local_rows, cursor_key(declaration), local.index);
    return local;
}

static void lower_variable_declaration(Flow *flow, Node *node) {
    Builder *builder = flow->builder;
    if (clang_Cursor_hasVarDeclGlobalStorage(node->cursor)) {
        if (!clang_Cursor_hasVarDeclExternalStorage(node->cursor)) {
            lower_symbol(builder, node->cursor);
            clang_visitChildren(node->cursor, note_labels, flow);
        }
        return;
    }
    Node *outer = enter_site(flow, node);
    CXCursor initialiser = clang_Cursor_getVarDeclInitializer(node->cursor);
    if (is_variably_modified(clang_getCursorType(node->cursor)))
        lower_lengths(flow, node, child_count(builder, node) - !clang_Cursor_isNull(initialiser));

    LocalId local = declare_local(flow, node->cursor, node_type(builder, node));
    const Scope *before = flow->scope;
    enter_scope(flow, local);
    /* A jump out of a variable's own initialiser does not run its clean-up. */
    bool has_cleanup = local_row(flow, local)->cleanup.index;
    if (has_cleanup)
        flow->scope = before;
    if (!clang_Cursor_isNull(initialiser)) {
        bool was_initial = flow->is_initial;
        flow->is_initial = true;
        initialise_place(flow, local_place(flow, local), syntax_root(builder, initialiser));
        flow->is_initial = was_initial;
    }
    if (has_cleanup)
        extend_scope(flow, local);
    flow->site = outer;
}

/* `tn_unsafe` is an `if` on this constant, with the user's statement as its `else`. */
static bool marks_unsafe(Builder *builder, Node *condition) {
    if (condition->kind != CXCursor_DeclRefExpr)
        return false;
    CXString name = clang_getCursorSpelling(condition->cursor);
    bool is_marker = g_str_equal(clang_getCString(name), "tn_unsafe_block_");
    clang_disposeString(name);
    builder->has_annotations |= is_marker;
    return is_marker;
}

static void lower_if(Flow *flow, Node *node) {
    Builder *builder = flow->builder;
    const Scope *outer = flow->scope;
    BlockId yes = new_block(flow), no = new_block(flow), end = new_block(flow);
    lower_condition(flow, child(builder, node, 0), yes, no);
    start_block(flow, yes);
    lower_scoped(flow, child(builder, node, 1));
    jump(flow, end);
    start_block(flow, no);
    bool was_unsafe = flow->is_unsafe;
    flow->is_unsafe |= marks_unsafe(builder, child(builder, node, 0));
    if (child_count(builder, node) > 2)
        lower_scoped(flow, child(builder, node, 2));
    flow->is_unsafe = was_unsafe;
    start_block(flow, end);
    leave_scope(flow, outer, node);
}

static void lower_loop_body(Flow *flow, Node *body, BlockId break_to, BlockId continue_to) {
    BlockId outer_break = flow->break_to, outer_continue = flow->continue_to;
    flow->break_to = break_to;
    flow->continue_to = continue_to;
    lower_scoped(flow, body);
    flow->break_to = outer_break;
    flow->continue_to = outer_continue;
}

/* `while` is a `for` with only a condition. */
static void lower_loop(Flow *flow, Node *node, unsigned parts) {
    Builder *builder = flow->builder;
    const Scope *outer = flow->scope;
    BlockId top = new_block(flow), body = new_block(flow), step = new_block(flow),
            end = new_block(flow);
    uint32_t next = 0;
    if (parts & FOR_START)
        lower_statement(flow, child(builder, node, next++));
    start_block(flow, top);
    if (parts & FOR_CONDITION)
        lower_condition(flow, child(builder, node, next++), body, end);
    start_block(flow, body);
    lower_loop_body(flow, last_child(builder, node), end, step);
    start_block(flow, step);
    if (parts & FOR_STEP)
        lower_scoped(flow, child(builder, node, next));
    leap(flow, top, node);
    start_block(flow, end);
    leave_scope(flow, outer, node);
}

static void lower_do(Flow *flow, Node *node) {
    Builder *builder = flow->builder;
    const Scope *outer = flow->scope;
    BlockId top = new_block(flow), test = new_block(flow), end = new_block(flow),
            after = new_block(flow);
    start_block(flow, top);
    lower_loop_body(flow, child(builder, node, 0), after, test);
    start_block(flow, test);
    lower_condition(flow, child(builder, node, 1), top, end);
    start_block(flow, end);
    leave_scope(flow, outer, node);
    start_block(flow, after);
}

static BlockId constant_choice(const Switch *open, int64_t value) {
    for (uint32_t i = 0; i < open->cases->len; i++) {
        const Case *row = ROW(open->cases, Case, i);
        if ((uint64_t)value - row->low <= (uint64_t)row->high - row->low)
            return row->block;
    }
    return open->otherwise;
}

/* The cases are known only after the body, so the block that chooses is filled in last. */
static void lower_switch(Flow *flow, Node *node) {
    Builder *builder = flow->builder;
    const Scope *outer_scope = flow->scope;
    Node *condition = child(builder, node, 0), *outer_site = enter_site(flow, condition);
    Operand value = lower_value(flow, condition);
    flow->site = outer_site;
    BlockId choice = new_block(flow), end = new_block(flow);
    jump(flow, choice);

    g_autoptr(GArray) cases = g_array_new(false, false, sizeof(Case));
    Switch open = {cases, end, flow->scope, value.type, condition}, *outer = flow->open_switch;
    flow->open_switch = &open;
    lower_loop_body(flow, child(builder, node, 1), end, flow->continue_to);
    flow->open_switch = outer;
    jump(flow, end);

    start_block(flow, choice);
    if (value.kind == OPERAND_INTEGER)
        jump(flow, constant_choice(&open, value.integer));
    else
        end_with_switch(flow, value, cases, open.otherwise, node_span(builder, condition));
    start_block(flow, end);
    leave_scope(flow, outer_scope, node);
}

static void lower_case(Flow *flow, Node *node) {
    Builder *builder = flow->builder;
    Switch *open = flow->open_switch;
    BlockId block = new_block(flow);
    start_block(flow, block);
    if (open && node->kind == CXCursor_DefaultStmt) {
        open->otherwise = leap_from(flow, open->scope, block, open->condition);
    } else if (open) {
        Node *low = child(builder, node, 0);
        Node *high = child_count(builder, node) > 2 ? child(builder, node, 1) : low;
        Type type = *type_row(builder, open->type);
        Case row = {.low = wrapped_to(&type, required_constant(builder, low)),
                    .high = wrapped_to(&type, required_constant(builder, high)),
                    .block = leap_from(flow, open->scope, block, open->condition),
                    .span = node_span(builder, low)};
        g_array_append_val(open->cases, row);
    }
    lower_statement(flow, last_child(builder, node));
}

static void lower_return(Flow *flow, Node *node) {
    Builder *builder = flow->builder;
    Node *outer = enter_site(flow, node);
    const Scope *scope = flow->scope;
    if (child_count(builder, node)) {
        LocalId result = {RESULT_LOCAL};
        if (type_row(builder, local_row(flow, result)->type)->kind == TYPE_VOID)
            lower_effects(flow, child(builder, node, 0));
        else
            lower_into(flow, child(builder, node, 0), local_place(flow, result));
    }
    end_with_return(flow, node_span(builder, node));
    flow->scope = scope;
    flow->site = outer;
}

/* Ends the block with a jump to any of the targets, or else to `otherwise`. */
static void leap_to_any(Flow *flow, const GArray *targets, BlockId otherwise, Node *statement) {
    g_autoptr(GArray) cases = g_array_new(false, false, sizeof(Case));
    IndexMap seen = {0};
    Span span = node_span(flow->builder, statement);
    for (uint32_t i = 0; i < targets->len; i++) {
        BlockId target = *ROW(targets, BlockId, i);
        if (index_map_get(&seen, target.index))
            continue;
        index_map_put(&seen, target.index, true);
        Case row = {cases->len, cases->len, leap_from(flow, flow->scope, target, statement), span};
        g_array_append_val(cases, row);
    }
    index_map_clear(&seen);
    end_with_switch(flow, unknown_operand(int_type(flow->builder)), cases, otherwise, span);
}

static void lower_asm(Flow *flow, Node *node) {
    Node *outer = enter_site(flow, node);
    lower_opaque(flow, node, (Wish){.is_discarded = true});
    flow->site = outer;
    const GArray *labels = asm_labels(flow, node->cursor);
    if (!labels)
        return;
    g_autoptr(GArray) targets = g_array_new(false, false, sizeof(BlockId));
    for (guint i = 0; i < labels->len; i++) {
        BlockId target = label_block(flow, *ROW(labels, CXCursor, i));
        g_array_append_val(targets, target);
    }
    BlockId next = new_block(flow);
    leap_to_any(flow, targets, next, node);
    start_block(flow, next);
}

static void lower_goto(Flow *flow, Node *node) {
    BlockId label = block_named(flow, node);
    Span span = draft_of(flow, label)->is_started ? (Span){0} : node_span(flow->builder, node);
    BlockId next = leap_from(flow, flow->scope, label, node);
    end_block(flow, (Block){.exit = EXIT_JUMP, .next = next, .span = span});
}

static void lower_computed_goto(Flow *flow, Node *node) {
    Node *outer = enter_site(flow, node);
    lower_effects(flow, child(flow->builder, node, 0));
    flow->site = outer;
    if (!flow->dispatch.index) {
        flow->dispatch = new_block(flow);
        flow->first_computed_goto = node;
    }
    leap(flow, flow->dispatch, node);
}

/* All computed gotos share one switch, so that n of them and n labels make 2n edges. */
static void lower_dispatch(Flow *flow) {
    const GArray *labels = flow->addressed_labels;
    for (uint32_t i = 0; i < labels->len; i++) {
        const Scope *scope = draft_of(flow, *ROW(labels, BlockId, i))->scope;
        flow->scope = i ? common_scope(flow->scope, scope) : scope;
    }
    BlockId nowhere = new_block(flow);
    start_block(flow, flow->dispatch);
    leap_to_any(flow, labels, nowhere, flow->first_computed_goto);
    start_block(flow, nowhere);
}

static void lower_statement(Flow *flow, Node *node) {
    Builder *builder = flow->builder;
    switch (node->kind) {
    case CXCursor_CompoundStmt: {
        const Scope *outer = flow->scope;
        lower_children(flow, node);
        leave_scope(flow, outer, node);
        break;
    }
    case CXCursor_VarDecl:
        lower_variable_declaration(flow, node);
        break;
    case CXCursor_TypedefDecl:
        if (is_variably_modified(clang_getTypedefDeclUnderlyingType(node->cursor)))
            lower_lengths(flow, node, child_count(flow->builder, node));
        break;
    case CXCursor_IfStmt:
        lower_if(flow, node);
        break;
    case CXCursor_WhileStmt:
        lower_loop(flow, node, FOR_CONDITION);
        break;
    case CXCursor_ForStmt:
        lower_loop(flow, node, for_header_parts(flow, node));
        break;
    case CXCursor_DoStmt:
        lower_do(flow, node);
        break;
    case CXCursor_SwitchStmt:
        lower_switch(flow, node);
        break;
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
        lower_case(flow, node);
        break;
    case CXCursor_LabelStmt:
        start_block(flow, label_block(flow, node->cursor));
        lower_children(flow, node);
        break;
    case CXCursor_GotoStmt:
        lower_goto(flow, node);
        break;
    case CXCursor_IndirectGotoStmt:
        lower_computed_goto(flow, node);
        break;
    case CXCursor_BreakStmt:
        leap(flow, flow->break_to, node);
        break;
    case CXCursor_ContinueStmt:
        leap(flow, flow->continue_to, node);
        break;
    case CXCursor_ReturnStmt:
        lower_return(flow, node);
        break;
    case CXCursor_GCCAsmStmt:
    case CXCursor_MSAsmStmt:
        lower_asm(flow, node);
        break;
    case CXCursor_DeclStmt:
    case CXCursor_NullStmt:
    case CXCursor_UnexposedStmt: /* a statement with attributes */
        lower_children(flow, node);
        break;
    default:
        if (clang_isExpression(node->cursor.kind)) {
            Node *outer = enter_site(flow, node);
            lower_effects(flow, node);
            flow->site = outer;
        } else {
            g_autofree char *reason = g_strdup_printf(
                "it has a statement that is not C (%s)",
                text_of(builder,
                        intern_clang(builder, clang_getCursorKindSpelling(node->cursor.kind))));
            flow_fail(flow, reason);
        }
    }
}

Operand lower_statement_expression(Flow *flow, Node *node, Wish wish) {
    Builder *builder = flow->builder;
    Node *block = child(builder, node, 0);
    TypeId type = value_type(builder, node);
    Operand value = unknown_operand(type);
    const Scope *outer = flow->scope;
    bool was_initial = flow->is_initial;
    flow->is_initial = false;

    uint32_t count = child_count(builder, block);
    while (count && child(builder, block, count - 1)->kind == CXCursor_NullStmt)
        count--;
    bool has_value = count && !wish.is_discarded && type_row(builder, type)->kind != TYPE_VOID;
    for (uint32_t i = 0; i < count - has_value; i++)
        lower_statement(flow, child(builder, block, i));
    if (has_value) {
        Node *last = child(builder, block, count - 1);
        for (; last->kind == CXCursor_LabelStmt; last = child(builder, last, 0))
            start_block(flow, label_block(flow, last->cursor));
        value = lower_value(flow, last);
        if (flow->scope != outer)
            value = kept_through(flow, value, EFFECT_WRITE);
    }
    leave_scope(flow, outer, block);
    flow->is_initial = was_initial;
    return value;
}

static void declare_parameters(Flow *flow) {
    Builder *builder = flow->builder;
    Type function = *type_row(builder, symbol_row(builder, flow->body.symbol)->type);
    add_local(flow, (Local){.type = function.target,
                            .span = symbol_row(builder, flow->body.symbol)->span});
    flow->body.parameter_count = MAX(clang_Cursor_getNumArguments(flow->function), 0);
    for (uint32_t i = 0; i < flow->body.parameter_count; i++) {
        CXCursor parameter = clang_Cursor_getArgument(flow->function, i);
        TypeId type = decayed(builder, lower_type(builder, clang_getCursorType(parameter)));
        Local *local = local_row(flow, declare_local(flow, parameter, type));
        if (i < function.members.count) { /* the prototype's annotations count too */
            Field declared = *field_row(builder, (FieldId){function.members.first + i});
            local->type = with_tags_of(builder, type, declared.type);
            local->attributes = declared.attributes;
        }
    }
}

static void lower_parameter_lengths(Flow *flow) {
    for (uint32_t i = 0; i < flow->body.parameter_count; i++) {
        CXCursor parameter = clang_Cursor_getArgument(flow->function, i);
        if (is_variably_modified(clang_getCursorType(parameter))) {
            Node *node = syntax_root(flow->builder, parameter);
            lower_lengths(flow, node, child_count(flow->builder, node));
        }
    }
}

void lower_function_body(Builder *builder, CXCursor definition, const char *flaw) {
    Flow flow;
    flow_open(&flow, builder, definition, lower_symbol(builder, definition));
    Node *root = syntax_root(builder, definition), *block = last_child(builder, root);
    declare_parameters(&flow);
    if (flaw || block->kind != CXCursor_CompoundStmt) {
        flow_fail(&flow, flaw ? flaw : "it has no body");
    } else {
        lower_parameter_lengths(&flow);
        lower_children(&flow, block);
        end_with_return(&flow, span_of_end(builder, block->cursor));
        if (flow.dispatch.index)
            lower_dispatch(&flow);
    }
    flow_close(&flow);
    obstack_free(&builder->nodes, root);
}
