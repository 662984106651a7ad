/* Builds the tree of nodes, and works out what unexposed expressions are. */
#include "front/syntax.h"

#include "front/constants.h"
#include "front/spans.h"
#include "front/types.h"

static enum CXChildVisitResult collect_child(CXCursor cursor, CXCursor parent, CXClientData data) {
    bool is_wanted = clang_isExpression(cursor.kind) || clang_isStatement(cursor.kind) ||
                     cursor.kind == CXCursor_MemberRef || cursor.kind == CXCursor_LabelRef ||
                     ((cursor.kind == CXCursor_VarDecl || cursor.kind == CXCursor_TypedefDecl) &&
                      parent.kind == CXCursor_DeclStmt);
    if (is_wanted) {
        Node node = {.cursor = cursor};
        obstack_grow((struct obstack *)data, &node, sizeof node);
    }
    return CXChildVisit_Continue;
}

uint32_t child_count(Builder *builder, Node *node) {
    if (!node->has_children) {
        clang_visitChildren(node->cursor, collect_child, &builder->nodes);
        node->child_count = obstack_object_size(&builder->nodes) / sizeof(Node);
        node->children = obstack_finish(&builder->nodes);
        node->has_children = true;
    }
    return node->child_count;
}

static CXSourceLocation start_of(const Node *node) {
    return clang_getRangeStart(clang_getCursorExtent(node->cursor));
}

static unsigned classify_unexposed(Builder *builder, Node *node) {
    uint32_t count = child_count(builder, node);
    if (!count)
        return CXCursor_UnexposedExpr;
    CXSourceLocation location = clang_getCursorLocation(node->cursor);
    Node *first = &node->children[0];
    if (count == 1 && clang_isExpression(first->cursor.kind) &&
        clang_equalLocations(location, clang_getCursorLocation(first->cursor)))
        return NODE_IMPLICIT_CAST;
    if (count == 4 && clang_equalLocations(location, start_of(first))) {
        node->children[1] = node->children[3];
        node->child_count = 2;
        return NODE_OR_ELSE;
    }
    Word word = word_at(builder, location);
    if (g_str_equal(word.text, "__builtin_choose_expr"))
        return NODE_CHOICE;
    if (g_str_equal(word.text, "__builtin_va_arg"))
        return NODE_VA_ARG;
    if (g_str_has_prefix(word.text, "__atomic_") || g_str_has_prefix(word.text, "__c11_atomic_"))
        return NODE_ATOMIC;
    if (count > 1 && clang_getCursorType(node->cursor).kind == CXType_Void)
        return NODE_DESIGNATED;
    return CXCursor_UnexposedExpr;
}

/* The number or string that clang knows an expression to be, as text; or NULL. */
static char *known_value(CXCursor expression) {
    CXEvalResult result = clang_Cursor_Evaluate(expression);
    if (!result)
        return NULL;
    CXEvalResultKind kind = clang_EvalResult_getKind(result);
    char *text = NULL;
    if (kind == CXEval_Int)
        text = g_strdup_printf("%lld", clang_EvalResult_getAsLongLong(result));
    else if (kind == CXEval_StrLiteral)
        text = g_strdup(clang_EvalResult_getAsStr(result));
    clang_EvalResult_dispose(result);
    return text;
}

/* libclang does not tell which arm was chosen. This leaves as children those that have the type of
 * the whole, and of these, those that have its value or, like it, no known value. */
static void narrow_generic(Builder *builder, Node *node) {
    CXType result = clang_getCursorType(node->cursor);
    g_autofree char *value = known_value(node->cursor);
    uint32_t count = child_count(builder, node), kept = 0;
    for (uint32_t i = 1; i < count; i++) {
        CXCursor arm = node->children[i].cursor;
        if (!clang_equalTypes(result, clang_getCursorType(arm)))
            continue;
        g_autofree char *arm_value = known_value(arm);
        if (g_strcmp0(value, arm_value) == 0)
            node->children[kept++] = node->children[i];
    }
    node->child_count = kept;
}

static Node *classified(Builder *builder, Node *node) {
    if (node->kind)
        return node;
    node->kind = node->cursor.kind;
    switch (node->cursor.kind) {
    case CXCursor_UnexposedExpr:
        node->kind = classify_unexposed(builder, node);
        break;
    case CXCursor_UnaryOperator:
        node->operation = clang_getCursorUnaryOperatorKind(node->cursor);
        break;
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        node->operation = clang_getCursorBinaryOperatorKind(node->cursor);
        break;
    case CXCursor_GenericSelectionExpr:
        narrow_generic(builder, node);
        break;
    default:
        break;
    }
    return node;
}

Node *syntax_root(Builder *builder, CXCursor cursor) {
    Node node = {.cursor = cursor};
    return classified(builder, obstack_copy(&builder->nodes, &node, sizeof node));
}

Node *child(Builder *builder, Node *node, uint32_t which) {
    if (which >= child_count(builder, node))
        return syntax_root(builder, clang_getNullCursor());
    return classified(builder, &node->children[which]);
}

Node *last_child(Builder *builder, Node *node) {
    return child(builder, node, child_count(builder, node) - 1);
}

Node *bare(Builder *builder, Node *node) {
    for (;;) {
        if (node->kind == CXCursor_ParenExpr || is_unary(node, CXUnaryOperator_Extension) ||
            (node->kind == CXCursor_GenericSelectionExpr && node->child_count == 1))
            node = child(builder, node, 0);
        else if (node->kind == NODE_CHOICE)
            node =
                child(builder, node, required_constant(builder, child(builder, node, 0)) ? 1 : 2);
        else
            return node;
    }
}

Node *uncast(Builder *builder, Node *node) {
    while ((node = bare(builder, node))->kind == NODE_IMPLICIT_CAST)
        node = child(builder, node, 0);
    return node;
}

TypeId node_type(Builder *builder, Node *node) {
    if (!node->type.index)
        node->type = lower_type(builder, clang_getCursorType(node->cursor));
    return node->type;
}

TypeId value_type(Builder *builder, Node *node) {
    return decayed(builder, node_type(builder, node));
}

Span node_span(Builder *builder, Node *node) {
    if (node->has_span)
        return node->span;
    node->has_span = true;
    if (node->kind == CXCursor_VarDecl) /* from its name on, as `int a, b` shares the type */
        node->span = span_between(builder, clang_getCursorLocation(node->cursor),
                                  clang_getRangeEnd(clang_getCursorExtent(node->cursor)));
    else
        node->span = span_of_extent(builder, node->cursor);
    return node->span;
}

static unsigned own_effects(const Node *node) {
    switch (node->kind) {
    case CXCursor_CallExpr:
        return EFFECT_CALL;
    case CXCursor_StmtExpr:
    case NODE_ATOMIC:
        return EFFECT_CALL | EFFECT_WRITE;
    case CXCursor_CompoundAssignOperator:
        return EFFECT_WRITE;
    case CXCursor_BinaryOperator:
        return node->operation == CXBinaryOperator_Assign ? EFFECT_WRITE : 0;
    case CXCursor_UnaryOperator:
        if (node->operation == CXUnaryOperator_AddrOf)
            return EFFECT_ADDRESS;
        return node->operation <= CXUnaryOperator_PreDec ? EFFECT_WRITE : 0;
    default:
        return 0;
    }
}

unsigned node_effects(Builder *builder, Node *node) {
    if (node->has_effects)
        return node->effects;
    node->has_effects = true;
    node->effects = own_effects(node);
    bool is_leaf = node->kind == CXCursor_DeclRefExpr || node->kind == CXCursor_IntegerLiteral ||
                   node->kind == CXCursor_UnaryExpr || node->kind == CXCursor_StmtExpr;
    for (uint32_t i = 0; !is_leaf && i < child_count(builder, node); i++)
        node->effects |= node_effects(builder, child(builder, node, i));
    return node->effects;
}

bool is_lvalue(Builder *builder, Node *node) {
    switch (node->kind) {
    case CXCursor_DeclRefExpr: {
        enum CXCursorKind kind = clang_getCursorReferenced(node->cursor).kind;
        return kind == CXCursor_VarDecl || kind == CXCursor_ParmDecl;
    }
    case CXCursor_MemberRefExpr:
    case CXCursor_ArraySubscriptExpr:
    case CXCursor_CompoundLiteralExpr:
        return true;
    default:
        return is_unary(node, CXUnaryOperator_Deref) &&
               type_row(builder, node_type(builder, node))->kind != TYPE_FUNCTION;
    }
}
