/* The intermediate form of one translation unit.
 *
 * A unit is a set of flat arrays that refer to each other by index, so it can be piped or stored as
 * it is. It holds only what its bodies and initialisers use. Row 0 of the strings, types, fields,
 * symbols and places means "none". Locals and blocks are numbered within their body.
 *
 * Expressions are gone: each statement does one thing, in the order that C evaluates it.
 *
 *     if (!(n->name = strdup(s))) return -1;
 *
 *     b0: t1 = call strdup(s);  (*n).name = t1;  branch t1 == 0 ? b1 : b2
 *     b1: result = -1;  return
 */
#ifndef TENURE_IR_IR_H
#define TENURE_IR_IR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// clang-format off
typedef struct { uint32_t index; } StringId; /* an offset into Unit.strings; 0 is "" */
typedef struct { uint32_t index; } TypeId;
typedef struct { uint32_t index; } FieldId;
typedef struct { uint32_t index; } SymbolId;
typedef struct { uint32_t index; } PlaceId;
typedef struct { uint32_t index; } LocalId;
typedef struct { uint32_t index; } BlockId;
typedef struct { uint32_t index; } EvaluationId; /* within its body, from 1 */
// clang-format on

/* Consecutive rows of one of the unit's arrays. */
typedef struct {
    uint32_t first, count;
} Rows;

/* Source text on one line. Code from a macro has the place where the user wrote the outermost macro
 * call, or of the macro's argument when it lies wholly in one. Columns count bytes from 1. */
typedef struct {
    StringId file; /* absolute, without `.` or `..` */
    uint32_t line;
    uint16_t column;
    uint16_t length : 14; /* 0: to the end of the line */
    uint16_t in_macro : 1;
    uint16_t in_assertion : 1; /* the macro has "assert" in its name */
} Span;

typedef enum {
    TYPE_VOID,
    TYPE_BOOL,
    TYPE_INTEGER, /* enums too */
    TYPE_FLOAT,   /* complex and vector types too */
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_STRUCT,
    TYPE_UNION,
    TYPE_FUNCTION,
} TypeKind;

/* Typedefs are looked through, and so is `_Atomic` on anything but a number. */
typedef struct {
    uint8_t kind; /* TypeKind */
    bool is_const : 1;
    bool is_signed : 1;
    bool is_atomic : 1;      /* a number that is `_Atomic` */
    bool is_variadic : 1;    /* also a function without a prototype */
    bool is_noreturn : 1;    /* a function type with GNU's attribute */
    bool has_members : 1;    /* a record lists its fields once it is used by value or by member */
    bool is_from_system : 1; /* a record declared in a system header */
    /* A record's tag, else its typedef name, else `file:line` of its definition: equal in every
     * unit that sees the same declaration. */
    StringId name;
    StringId tags; /* the annotations on this pointer level, separated by `;` */
    TypeId target; /* the pointee, the element or the result */
    Rows members;  /* in Unit.fields: a record's fields, or a function's parameters */
    uint64_t size; /* in bytes; 0 when incomplete or variable */
} Type;

/* A record's member or a function type's parameter. An anonymous struct or union is a field with no
 * name, and places go through it. Qualified variants of a record share their fields. */
typedef struct {
    StringId name;
    StringId attributes; /* the `annotate` strings of its declaration, separated by `;` */
    TypeId type;
    TypeId parent;
    uint64_t bit_offset;
    uint32_t bit_width; /* 0 unless a bit-field */
    Span span;
} Field;

/* What gcc's and clang's attributes say of the objects that a function makes and takes. */
typedef struct {
    StringId releaser;         /* the first function named by a `malloc(releaser)` */
    StringId family;           /* the first word of clang's `ownership_*`, such as `malloc` */
    uint32_t takes, holds;     /* `ownership_takes`, `ownership_holds`; bit 0 is parameter 1 */
    uint8_t released_argument; /* of `releaser`, from 1 */
    bool has_more_releasers : 1;
    bool is_malloc : 1;     /* `malloc` with no argument */
    bool returns_owned : 1; /* `ownership_returns` */
    bool has_alloc_size : 1;
    bool returns_nonnull : 1;
} Allocation;

/* A function, a global, a `static` local, or a compound literal at file scope. */
typedef struct {
    StringId name;       /* as in the source, whatever `asm` label it has */
    StringId attributes; /* as for a field */
    Allocation allocation;
    TypeId type;   /* with the annotations of every redeclaration */
    Span span;     /* its name, in the definition when there is one */
    Span declared; /* its name in the first declaration */
    bool is_function : 1;
    bool is_internal : 1; /* other units cannot name it */
    bool is_defined : 1;  /* tentative definitions too */
    bool is_weak : 1;
    bool is_thread_local : 1;
    bool is_inline : 1;
    bool is_from_system : 1; /* first declared in a system header, or a builtin */
    bool is_noreturn : 1;
    bool returns_twice : 1;
    bool is_pure : 1;      /* `pure` or `const` */
    bool takes_format : 1; /* `format(...)` */
} Symbol;

typedef enum {
    OPERAND_NONE,
    OPERAND_INTEGER, /* NULL is 0; wrapped to its type; constant expressions are folded */
    OPERAND_PLACE,   /* the value there, which may be a whole record */
    OPERAND_STRING,  /* the address of a string literal; `string` has its first 64 bytes */
    OPERAND_SYMBOL,  /* the address of a function (or, in an Initial, of a variable) */
    OPERAND_UNKNOWN, /* a value that means nothing to ownership: a float, a label's address */
} OperandKind;

/* A place is read when its statement runs. Where C reads it before a later side effect, it was
 * copied into a temporary first. Conversions between pointer types leave no statement: the operand
 * has the new type, and its place keeps the old one. */
typedef struct {
    uint8_t kind; /* OperandKind */
    TypeId type;
    union {
        int64_t integer;
        PlaceId place;
        StringId string;
        SymbolId symbol;
    };
} Operand;

typedef enum {
    PLACE_LOCAL,
    PLACE_GLOBAL,
    PLACE_DEREF, /* *base; the pointer may have been cast, so `type` need not be its target */
    PLACE_FIELD, /* base.field */
    /* The element at `subscript` steps of this place's size from base. For an array, base is the
     * array. For a pointer, `p[i]` is INDEX(DEREF(p), i), and base has the element's type. */
    PLACE_INDEX,
} PlaceKind;

enum { PLACE_MAX_DEPTH = 64 }; /* longer chains go through temporaries */

/* Equal places of one body have equal ids. */
typedef struct {
    uint8_t kind; /* PlaceKind */
    TypeId type;
    PlaceId base;
    union {
        LocalId local;
        SymbolId symbol;
        FieldId field;
    };
    Operand subscript; /* an integer, or a place that is a plain local */
} Place;

typedef enum {
    OPERATOR_ADD,
    OPERATOR_SUBTRACT, /* of two pointers too, and then counts elements */
    OPERATOR_MULTIPLY,
    OPERATOR_DIVIDE,
    OPERATOR_REMAINDER,
    OPERATOR_AND,
    OPERATOR_OR,
    OPERATOR_XOR,
    OPERATOR_SHIFT_LEFT,
    OPERATOR_SHIFT_RIGHT,
    OPERATOR_EQUAL,
    OPERATOR_NOT_EQUAL,
    OPERATOR_LESS,
    OPERATOR_LESS_EQUAL,
    OPERATOR_GREATER,
    OPERATOR_GREATER_EQUAL,
} Operator;

typedef enum {
    EVALUATION_OPERATION,  /* a call, whose callee is operand 0, or a binary operator */
    EVALUATION_SUBSCRIPT,  /* the array or pointer, then the index */
    EVALUATION_ASSIGNMENT, /* the target, then the value */
    EVALUATION_LIST,       /* an initialiser list, whose values are each evaluated whole */
    EVALUATION_OPERAND,    /* one operand of its `outer`, which is of a kind above */
    EVALUATION_BLOCK,      /* a statement expression inside an operand */
} EvaluationKind;

/* The IR has one order, and this tree tells where C allows others: between statements that lie in
 * different operands of one node. A node exists only where some operand has an effect. The
 * statement that uses the operands of an operation lies in the operation itself. */
typedef struct {
    EvaluationId outer;
    uint32_t kind : 3;      /* EvaluationKind */
    uint32_t position : 29; /* of an operand */
} Evaluation;

/* `-x` is `0 - x`, `~x` is `x ^ -1`, `!x` is `x == 0`, and a conversion to bool is `x != 0`.
 * `x++` and `x += n` are one BINARY or OFFSET whose target and first operand are the same place.
 * Atomic builtins become the plain loads, stores and arithmetic that they stand for. */
typedef enum {
    STATEMENT_COPY,    /* target = a */
    STATEMENT_CONVERT, /* target = a, narrowed, or between integer, float and pointer */
    STATEMENT_ADDRESS, /* target = &a.place; also an array that decays */
    STATEMENT_BINARY,  /* target = a OPERATOR b */
    STATEMENT_OFFSET,  /* target = pointer a, plus or minus (OPERATOR) b steps of a's pointee */
    STATEMENT_ZERO,    /* every byte of target = 0; an initialiser list starts with it */
    STATEMENT_CALL,    /* target, if any, = a(arguments) */
    /* The builtins of <stdarg.h>. The list is given as the address of the `va_list` object (for a
     * parameter that decayed, its value). `va_end` leaves nothing. */
    STATEMENT_VA_START, /* list a */
    STATEMENT_VA_COPY,  /* list a = list b */
    STATEMENT_VA_ARG,   /* target = the next of list a */
    /* `asm`, or anything else without a meaning here. It may keep its arguments and write through
     * them (outputs are passed by address), and leaves an unknown value in target, if any. */
    STATEMENT_OPAQUE,
    STATEMENT_LIVE, /* target, a named local or compound literal, is declared and has no value */
    /* Target's scope is left, by its end or by a jump, after the call of its `cleanup` function.
     * A return has the clean-up calls but none of these: it ends every local. */
    STATEMENT_DEAD,
} StatementKind;

typedef struct {
    uint8_t kind;        /* StatementKind */
    uint8_t operation;   /* Operator */
    bool is_cleanup : 1; /* a call that a `cleanup` attribute made */
    bool is_initial : 1; /* part of a declaration's initialiser */
    bool is_unsafe : 1;  /* within `tn_unsafe` */
    PlaceId target;
    Operand a, b;
    Rows arguments; /* in Unit.arguments */
    /* The whole call or assignment; for DEAD and clean-up calls, the `}` or the jump. */
    Span span;
    EvaluationId evaluation;
} Statement;

typedef struct {
    Operand value;
    Span span;
} Argument;

/* `&&`, `||`, `!` and `?:` become control flow. A constant condition becomes a jump, so that
 * `do {} while (0)` is no loop. `__builtin_expect` is looked through. */
typedef enum {
    EXIT_JUMP,   /* to `next`; only a `goto` to a later label has a span */
    EXIT_BRANCH, /* to `next` when `a OPERATOR b` holds, else to `otherwise` */
    EXIT_SWITCH, /* on a, through `cases`, else to `otherwise`; a computed goto has an unknown a */
    EXIT_RETURN, /* the value is in RESULT_LOCAL; each `return`, and the last `}`, has its own */
    EXIT_NEVER,  /* after a call that is declared not to return, or `__builtin_unreachable` */
} ExitKind;

typedef struct {
    int64_t low, high;
    BlockId block;
    Span span;
} Case;

typedef struct {
    Rows statements; /* in Unit.statements */
    uint8_t exit;    /* ExitKind */
    uint8_t operation;
    /* The text at `span` is true on the way to `otherwise`. For `if (!p)` the span is `!p` and
     * either form will do, as long as this flag tells which. */
    bool is_negated;
    bool is_unsafe; /* the exit is within `tn_unsafe` */
    Operand a, b;
    BlockId next, otherwise;
    Rows cases; /* in Unit.cases */
    Span span;
    EvaluationId evaluation; /* of the exit */
} Block;

static inline bool block_is_goto(const Block *block) {
    return block->exit == EXIT_JUMP && block->span.line;
}

/* A temporary has no name. It is assigned before it is read, in each arm when it joins several. */
typedef struct {
    StringId name;
    StringId attributes; /* as for a field */
    TypeId type;         /* an array or function parameter is a pointer */
    SymbolId cleanup;
    Span span;
    bool is_compound_literal : 1;
    bool is_volatile : 1;
} Local;

enum { RESULT_LOCAL = 0, FIRST_PARAMETER = 1 };

typedef struct {
    SymbolId symbol;
    uint32_t parameter_count;
    Rows locals;      /* in Unit.locals: the result, the parameters, then the rest */
    Rows blocks;      /* in Unit.blocks; the first is the entry, and no jump leads to it */
    Rows places;      /* in Unit.places */
    Rows evaluations; /* in Unit.evaluations */
    /* Why the body could not be lowered faithfully. It then has no blocks. */
    StringId flaw;
    /* Equal for bodies lowered from the same text to the same code, in any unit: it covers names
     * and spans, but no index. */
    uint64_t fingerprint;
} Body;

/* One scalar of a global's initialiser: each address of a function or variable, at any depth, the
 * text in a record's own field, and the value of a global that is itself an integer or pointer. */
typedef struct {
    SymbolId symbol;
    FieldId field; /* the innermost field around it, if any */
    uint64_t offset;
    Operand value;
} Initial;

#define UNIT_TABLES(X)                                                                             \
    X(char, strings)                                                                               \
    X(Type, types)                                                                                 \
    X(Field, fields)                                                                               \
    X(Symbol, symbols)                                                                             \
    X(Initial, initials)                                                                           \
    X(Body, bodies)                                                                                \
    X(Local, locals)                                                                               \
    X(Place, places)                                                                               \
    X(Block, blocks)                                                                               \
    X(Statement, statements)                                                                       \
    X(Argument, arguments)                                                                         \
    X(Evaluation, evaluations)                                                                     \
    X(Case, cases)

typedef struct {
#define X(Row, table)                                                                              \
    const Row *table;                                                                              \
    uint32_t table##_count;
    UNIT_TABLES(X)
#undef X
    StringId file;
    bool is_kernel; /* compiled with `-D__KERNEL__` */
    /* Equal for units with equal flags, and 0 unless some file is built in several ways. */
    uint32_t configuration;
    bool has_annotations; /* all its records then list their fields */
} Unit;

static inline const char *unit_string(const Unit *unit, StringId id) {
    return unit->strings + id.index;
}

static inline const Type *unit_type(const Unit *unit, TypeId id) {
    return &unit->types[id.index];
}

static inline const Field *unit_field(const Unit *unit, FieldId id) {
    return &unit->fields[id.index];
}

static inline const Symbol *unit_symbol(const Unit *unit, SymbolId id) {
    return &unit->symbols[id.index];
}

static inline const Place *unit_place(const Unit *unit, PlaceId id) {
    return &unit->places[id.index];
}

static inline const Local *body_local(const Unit *unit, const Body *body, LocalId id) {
    return &unit->locals[body->locals.first + id.index];
}

static inline const Block *body_block(const Unit *unit, const Body *body, BlockId id) {
    return &unit->blocks[body->blocks.first + id.index];
}

/* All the statements of a body. */
static inline Rows body_statements(const Unit *unit, const Body *body) {
    uint32_t first = UINT32_MAX, end = 0;
    for (uint32_t i = 0; i < body->blocks.count; i++) {
        Rows rows = unit->blocks[body->blocks.first + i].statements;
        if (rows.count) {
            first = rows.first < first ? rows.first : first;
            end = rows.first + rows.count > end ? rows.first + rows.count : end;
        }
    }
    return end ? (Rows){first, end - first} : (Rows){0, 0};
}

static inline bool type_is_record(const Type *type) {
    return type->kind == TYPE_STRUCT || type->kind == TYPE_UNION;
}

static inline uint32_t block_successor_count(const Block *block) {
    switch (block->exit) {
    case EXIT_JUMP:
        return 1;
    case EXIT_BRANCH:
        return 2;
    case EXIT_SWITCH:
        return block->cases.count + 1;
    default:
        return 0;
    }
}

static inline BlockId block_successor(const Unit *unit, const Block *block, uint32_t which) {
    if (block->exit == EXIT_SWITCH && which < block->cases.count)
        return unit->cases[block->cases.first + which].block;
    return block->exit != EXIT_SWITCH && which == 0 ? block->next : block->otherwise;
}

#endif
