/* The statements of one function, as they are written: before macros are expanded.
 *
 * The IR says what code does, but has lost its braces, labels and jumps. A patch needs those. Both
 * sides of an `#if` are read, one after the other. Text that does not fit gives no tree at all.
 */
#ifndef TENURE_FIX_SYNTAX_H
#define TENURE_FIX_SYNTAX_H

#include <string.h>

#include "base/pool.h"
#include "base/words.h"
#include "report/sources.h"

/* A line and a column, ordered as the text is. */
typedef uint64_t Position;

static inline Position position_at(uint32_t line, uint32_t column) {
    return (Position)line << 32 | column;
}

static inline Position location_position(Location where) {
    return position_at(where.line, where.column);
}

/* The text after one `#if`, `#elif` or `#else`. */
typedef struct Arm {
    const struct Arm *outer;
    const struct Arm *first; /* of its `#if` */
} Arm;

/* A word, a number, a literal, `->`, an operator that ends in `=`, or one other character. */
typedef struct Token {
    const char *text;
    uint32_t length;
    Position at;
    const struct Token *partner; /* of a bracket */
    bool follows_directive;
    const Arm *arm; /* NULL unless it is within an `#if` of this function */
} Token;

typedef enum {
    SYNTAX_SIMPLE, /* an expression, a declaration or a macro */
    SYNTAX_RETURN,
    SYNTAX_JUMP,  /* `goto`, `break` or `continue` */
    SYNTAX_LABEL, /* `case` too; what it labels is the next statement */
    SYNTAX_BLOCK,
    SYNTAX_CLOSE, /* the `}` of a block, which is its last child */
    SYNTAX_IF,
    SYNTAX_LOOP, /* `switch` too, and a macro that a statement follows */
} SyntaxKind;

typedef struct Syntax {
    SyntaxKind kind;
    const Token *first, *last;
    const struct Syntax *parent, *child, *previous, *next;
} Syntax;

typedef struct {
    Text text;          /* the whole file */
    const Token *name;  /* of the function */
    const Syntax *body; /* a block */
    GPtrArray *all;     /* every statement, in the order in which they start */
} FunctionSyntax;

/* Reads the definition whose name stands at `name`. The caller releases `all`. */
bool syntax_read(FunctionSyntax *function, Pool *pool, Sources *sources, Location name);

/* The innermost statement around a position, or NULL. */
const Syntax *syntax_at(const FunctionSyntax *function, Position at);

/* The token that starts at a position of the statement, or NULL. */
const Token *syntax_token_at(const Syntax *statement, Position at);

/* The `,` that ends the argument which starts at `first`, or else `end`. */
const Token *tokens_argument_end(const Token *first, const Token *end);

/* Does the word stand, other than as a field's name, from `first` to `last`? */
bool tokens_mention(const Token *first, const Token *last, const char *word);

/* Is a variable of that name assigned there, or its address taken? */
bool tokens_assign(const Token *first, const Token *last, const char *name);

/* Is there no configuration that compiles both? */
bool tokens_exclude(const Token *a, const Token *b);

/* The text from `first` to `last`, as it is written. */
char *tokens_text(Pool *pool, const Token *first, const Token *last);

/* The same on one line, without comments. */
char *tokens_line(Pool *pool, const Token *first, const Token *last);

/* Are the tokens from `first` to `last` that text, but for spaces? */
bool tokens_spell(const Token *first, const Token *last, const char *text);

static inline bool token_is(const Token *token, const char *text) {
    return token->length == strlen(text) && !memcmp(token->text, text, token->length);
}

static inline bool token_is_word(const Token *token) {
    return token->length && is_word_byte(*token->text) && !g_ascii_isdigit(*token->text);
}

static inline bool syntax_holds(const Syntax *statement, Position at) {
    return statement->first->at <= at && at <= statement->last->at;
}

/* The body of an `if`, an `else` or a loop, without braces of its own. */
static inline bool syntax_is_unbraced(const Syntax *statement) {
    return statement->kind != SYNTAX_BLOCK && statement->parent->kind != SYNTAX_BLOCK;
}

#endif
