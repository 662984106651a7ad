/* libclang's cursors as a tree that remembers what was asked of it.
 *
 * Children are fetched on first use, so operands that are never evaluated cost nothing. Expressions
 * that libclang leaves unexposed get kinds of their own.
 */
#ifndef TENURE_FRONT_SYNTAX_H
#define TENURE_FRONT_SYNTAX_H

#include "front/builder.h"

/* These follow on from enum CXCursorKind. */
enum {
    NODE_IMPLICIT_CAST = 1000,
    NODE_OR_ELSE,    /* a ?: b, with the children a and b */
    NODE_CHOICE,     /* __builtin_choose_expr */
    NODE_VA_ARG,     /* the last child is the list */
    NODE_ATOMIC,     /* __atomic_* and __c11_atomic_* */
    NODE_DESIGNATED, /* designators, then the value */
};

typedef enum {
    EFFECT_CALL = 1,
    EFFECT_WRITE = 2,
    EFFECT_ADDRESS = 4, /* it takes an address, through which a call could change a local */
} Effect;

typedef struct Node {
    CXCursor cursor;
    struct Node *children;
    uint32_t child_count;
    uint16_t kind;
    uint8_t operation; /* of a unary or binary operator, in libclang's numbering */
    uint8_t effects;
    bool has_children : 1, has_effects : 1, has_span : 1, is_folded : 1, is_constant : 1;
    TypeId type;
    Span span;
    int64_t value;
} Node;

/* The tree lives until the builder's obstack is freed back to its root. */
Node *syntax_root(Builder *builder, CXCursor cursor);

uint32_t child_count(Builder *builder, Node *node);
/* Past the end, as only broken source asks, it gives a node that means nothing. */
Node *child(Builder *builder, Node *node, uint32_t which);
Node *last_child(Builder *builder, Node *node);

/* Looks through brackets, `__extension__` and choices made at compile time. */
Node *bare(Builder *builder, Node *node);
/* Looks through implicit casts as well. */
Node *uncast(Builder *builder, Node *node);

/* As libclang gives it: an array or function may in truth have decayed. */
TypeId node_type(Builder *builder, Node *node);
TypeId value_type(Builder *builder, Node *node);
Span node_span(Builder *builder, Node *node);
unsigned node_effects(Builder *builder, Node *node);

/* Whether a bare node designates an object. */
bool is_lvalue(Builder *builder, Node *node);

static inline bool is_unary(const Node *node, enum CXUnaryOperatorKind operation) {
    return node->kind == CXCursor_UnaryOperator && node->operation == operation;
}

static inline bool is_binary(const Node *node, enum CXBinaryOperatorKind operation) {
    return node->kind == CXCursor_BinaryOperator && node->operation == operation;
}

static inline bool is_cast(const Node *node) {
    return node->kind == NODE_IMPLICIT_CAST || node->kind == CXCursor_CStyleCastExpr;
}

#endif
