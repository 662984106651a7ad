#include "base/c_tokens.h"

#include "base/text_file.h"
#include "base/words.h"

static size_t line_end_length(const char *at) {
    return at[0] == '\r' && at[1] == '\n' ? 2 : *at == '\r' || *at == '\n';
}

static size_t splice_length(const char *at) {
    return *at == '\\' && line_end_length(at + 1) ? 1 + line_end_length(at + 1) : 0;
}

static const char *end_of_comment(const char *at) {
    if (at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return end ? end + 2 : at + strlen(at);
    }
    while (*at && !line_end_length(at))
        at += splice_length(at) ?: 1;
    return at;
}

static const char *end_of_literal(const char *at) {
    char quote = *at++;
    while (*at && *at != quote && !line_end_length(at))
        at += splice_length(at) ?: 1U + (*at == '\\' && at[1]);
    return at + (*at == quote);
}

/* A quote within a number only parts its digits. */
static size_t word_or_number_length(const char *start) {
    size_t length = word_length(start);
    while (g_ascii_isdigit(*start) && start[length] == '\'' && is_word_byte(start[length + 1]))
        length += 1 + word_length(start + length + 1);
    return length;
}

static uint32_t punctuator_length(const char *at) {
    bool is_pair = *at && ((at[1] == '=' && strchr("=!<>+-*/%&|^", *at)) ||
                           (at[1] == *at && strchr("&|+-#", *at)) || (*at == '-' && at[1] == '>'));
    return is_pair ? 2 : 1;
}

static CToken token_after(CToken last, bool starts_line) {
    const char *at = last.start + last.length;
    for (;;) {
        starts_line |= line_end_length(at) > 0;
        if (*at == '/' && (at[1] == '*' || at[1] == '/'))
            at = end_of_comment(at);
        else if (g_ascii_isspace(*at) || splice_length(at))
            at += splice_length(at) ?: 1;
        else
            break;
    }
    CToken token = {C_PUNCTUATOR, at, punctuator_length(at), last.line, starts_line};
    for (const char *passed = last.start; passed < at; passed++)
        token.line += line_end_length(passed) == 1;
    if (!*at) {
        token = (CToken){C_END, at, 0, token.line, true};
    } else if (is_word_byte(*at)) {
        token.kind = g_ascii_isdigit(*at) ? C_LITERAL : C_WORD;
        token.length = word_or_number_length(at);
    } else if (*at == '"' || *at == '\'') {
        token.kind = C_LITERAL;
        token.length = end_of_literal(at) - at;
    }
    return token;
}

CToken c_token_first(const char *text) {
    return token_after((CToken){.start = text + text_mark_length(text), .line = 1}, true);
}

CToken c_token_next(CToken token) {
    return token_after(token, false);
}

bool c_token_starts_directive(CToken token, const char *name) {
    return token.starts_line && *token.start == '#' && c_token_is(c_token_next(token), name);
}

char *c_token_included_name(CToken token) {
    if (!c_token_starts_directive(token, "include") && !c_token_starts_directive(token, "import") &&
        !c_token_starts_directive(token, "include_next"))
        return NULL;
    const char *open = c_token_next(c_token_next(token)).start;
    return *open == '"' || *open == '<' ? g_strndup(open + 1, strcspn(open + 1, "\">\r\n"))
                                        : g_strdup("");
}
