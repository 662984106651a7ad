/* Rust source as tokens. Brackets know their partners, so an item of no interest is one step. */
#ifndef TENURE_LAYOUT_RUST_TOKENS_H
#define TENURE_LAYOUT_RUST_TOKENS_H

#include <string.h>

#include "layout/model.h"

typedef enum {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_LITERAL, /* a string or a character, with its quotes */
    TOKEN_LIFETIME,
    TOKEN_MARK, /* one character, or `::` or `->` */
    TOKEN_OPEN,
    TOKEN_CLOSE,
} TokenKind;

typedef struct {
    const char *text;
    TokenKind kind;
    uint32_t line;
    uint32_t span; /* 1, or for an opening bracket the tokens up to and with its partner */
} Token;

/* The tokens end with TOKEN_END and belong to the catalog. NULL if brackets or quotes do not pair.
 */
const Token *rust_tokenize(Catalog *catalog, const char *path, const char *text, GError **error);

static inline bool token_is(const Token *token, const char *text) {
    return *token->text == *text && !strcmp(token->text, text);
}

/* Whether the token ends the file or the brackets around it. */
static inline bool token_ends_group(const Token *token) {
    return token->kind == TOKEN_END || token->kind == TOKEN_CLOSE;
}

static inline bool token_take(const Token **token, const char *text) {
    bool found = token_is(*token, text);
    *token += found;
    return found;
}

/* The next token, outside brackets and angle brackets, that is one of these marks or ends the
 * group. An unmatched `>` stops the search too. */
const Token *token_find(const Token *token, const char *marks);

#endif
