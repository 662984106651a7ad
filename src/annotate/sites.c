/* Reads just enough of C's tokens to find the place after a declaration's last star. */
#include "annotate/sites.h"

#include <glib.h>
#include <string.h>

#include "base/text_file.h"
#include "base/words.h"

static size_t line_end_length(const char *at) {
    return at[0] == '\r' && at[1] == '\n' ? 2 : *at != '\0';
}

static const char *end_of_line(const char *at) {
    while (*(at += strcspn(at, "\r\n")) && at[-1] == '\\')
        at += line_end_length(at);
    return at;
}

static const char *skip_comment(const char *at) {
    if (at[0] != '/' || (at[1] != '*' && at[1] != '/'))
        return at;
    if (at[1] == '/')
        return end_of_line(at);
    const char *end = strstr(at + 2, "*/");
    return end ? end + 2 : at + strlen(at);
}

static const char *skip_blanks(const char *at) {
    for (const char *before = NULL; at != before;) {
        before = at;
        at = skip_comment(at + strspn(at, " \t\r\n\f"));
    }
    return at;
}

static const char *skip_token(const char *at) {
    return at + (is_word_byte(*at) ? word_length(at) : *at != '\0');
}

static bool token_is(const char *token, const char *word) {
    return g_str_has_prefix(token, word) && !is_word_byte(token[strlen(word)]);
}

/* The end of the token before `at`. */
static const char *back_over_spaces(const char *text, const char *at) {
    while (at > text && g_ascii_isspace(at[-1]))
        at--;
    return at;
}

const char *site_of_result(const char *text, const char *name) {
    const char *end = back_over_spaces(text, name);
    if (end == text || *skip_blanks(skip_token(name)) != '(')
        return NULL;
    if (end[-1] == ')') { /* EXPORT(char *) name(void) */
        end = back_over_spaces(text, end - 1);
        return end > text && end[-1] == '*' ? end : NULL;
    }
    /* The line above may end in a comment or a directive. */
    if (end + strcspn(end, "\r\n") < name)
        return end[-1] == '*' ? end : NULL;
    return end[-1] == '*' || is_word_byte(end[-1]) ? name : NULL;
}

const char *site_of_field(const char *text, const char *name) {
    const char *end = back_over_spaces(text, name);
    if (end == text)
        return NULL;
    /* In `Pointer a, b;` it would go for both. */
    return end[-1] == '*' || (is_word_byte(end[-1]) && *skip_blanks(skip_token(name)) == ';')
               ? name
               : NULL;
}

/* `start` is a parameter's first token, and `end` the comma or bracket after it. */
static const char *site_within(const char *start, const char *end) {
    const char *last = NULL, *before_last = NULL;
    bool has_star = false;
    for (const char *at = start; at < end; at = skip_blanks(skip_token(at))) {
        if (*at != '*' && !is_word_byte(*at))
            return NULL;
        has_star |= *at == '*';
        before_last = last;
        last = at;
    }
    if (!last)
        return NULL;
    bool is_named = *last != '*' && before_last && (has_star || !token_is(before_last, "const"));
    return is_named ? last : skip_token(last);
}

const char *site_of_parameter(const char *name, uint32_t which, uint32_t count) {
    const char *at = skip_blanks(skip_token(name)), *site = NULL;
    if (*at != '(')
        return NULL;
    const char *start = at = skip_blanks(at + 1);
    uint32_t seen = 0;
    for (int depth = 1; depth; at = skip_blanks(skip_token(at))) {
        if (!*at || *at == '#')
            return NULL;
        depth += (*at == '(') - (*at == ')');
        if (depth && (depth > 1 || *at != ','))
            continue;
        if (seen == which)
            site = site_within(start, at);
        seen += *start != '.';
        start = skip_blanks(at + 1);
    }
    return seen == count ? site : NULL;
}

static const char *after_directive(const char *at) {
    for (const char *end = end_of_line(at); at < end;) {
        at = MAX(skip_comment(at), at + 1);
        end = at > end ? end_of_line(at) : end;
    }
    return at + line_end_length(at);
}

int conditional_step(CToken token) {
    return (c_token_starts_directive(token, "if") || c_token_starts_directive(token, "ifdef") ||
            c_token_starts_directive(token, "ifndef")) -
           c_token_starts_directive(token, "endif");
}

static CToken next_line(CToken token) {
    do
        token = c_token_next(token);
    while (!token.starts_line);
    return token;
}

bool has_include_guard(const char *text) {
    CToken token = c_token_first(text);
    if (c_token_starts_directive(token, "pragma"))
        token = next_line(token);
    if (conditional_step(token) != 1 || !c_token_starts_directive(next_line(token), "define"))
        return false;
    for (int depth = 1; depth && (token = next_line(token)).kind;) {
        depth += conditional_step(token);
        if (depth == 1 && *token.start == '#' && g_str_has_prefix(c_token_next(token).start, "el"))
            return false;
    }
    return !next_line(token).kind;
}

/* A comment right above the code belongs to it, and may be one that answers a finding. */
static const char *after_last_blank_line(const char *start, const char *code) {
    const char *site = start;
    for (const char *at = start; at < code; at = MAX(skip_comment(at), at + 1)) {
        if (!strchr("\r\n", *at))
            continue;
        const char *next = at + line_end_length(at);
        next += strspn(next, " \t");
        if (next < code && strchr("\r\n", *next))
            site = next + line_end_length(next);
    }
    return site;
}

const char *site_of_definitions(const char *text) {
    const char *start = text + text_mark_length(text);
    const char *site = after_last_blank_line(start, skip_blanks(start));
    int depth = 0, free_depth = has_include_guard(text);
    for (CToken token = c_token_first(text); *token.start == '#'; token = next_line(token)) {
        depth += conditional_step(token);
        if (depth <= free_depth)
            site = after_directive(token.start);
    }
    return site;
}
