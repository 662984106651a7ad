/* C text as tokens, for code that no parser has seen: `#if` is not followed, and any text will do.
 */
#ifndef TENURE_BASE_C_TOKENS_H
#define TENURE_BASE_C_TOKENS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <tenure/annotations.h>

typedef enum { C_END, C_WORD, C_LITERAL, C_PUNCTUATOR } CTokenKind;

typedef struct {
    CTokenKind kind;
    const char *start;
    uint32_t length;
    uint32_t line;
    bool starts_line; /* lines that a backslash joins count as one */
} CToken;

/* The text ends with a NUL. Comments are passed over, and a literal ends with its line. */
CToken c_token_first(const char *text);
CToken c_token_next(CToken token);

static inline bool c_token_is(CToken token, const char *text) {
    return token.length == strlen(text) && memcmp(token.start, text, token.length) == 0;
}

/* Whether the token is the `#` of a directive with this name. */
bool c_token_starts_directive(CToken token, const char *name);

/* The name between the quotes or brackets, when the token is the `#` of an `#include`; "" when a
 * macro gives the name; else NULL. */
char *tn_own c_token_included_name(CToken token);

#endif
