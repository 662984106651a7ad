/* Splits Rust source into tokens and pairs its brackets. */
#include "layout/rust/tokens.h"

#include "base/error.h"
#include "base/text_file.h"

static bool is_word_byte(char byte) {
    return g_ascii_isalnum(byte) || byte == '_' || (unsigned char)byte >= 0x80;
}

static const char *skip_word(const char *at) {
    while (is_word_byte(*at))
        at++;
    return at;
}

/* The skip functions return NULL for what is never closed. */
static const char *skip_comment(const char *at) {
    for (int depth = 0; *at;) {
        int change = g_str_has_prefix(at, "/*") ? 1 : g_str_has_prefix(at, "*/") ? -1 : 0;
        at += change ? 2 : 1;
        if (!(depth += change))
            return at;
    }
    return NULL;
}

static const char *skip_quoted(const char *at) {
    char quote = *at++;
    for (; *at && *at != quote; at++)
        at += *at == '\\' && at[1];
    return *at ? at + 1 : NULL;
}

static const char *skip_raw_string(const char *at) {
    size_t hashes = strspn(at, "#");
    for (at += hashes + 1; (at = strchr(at, '"')); at++)
        if (strspn(at + 1, "#") >= hashes)
            return at + 1 + hashes;
    return NULL;
}

static const char *skip_token(const char *at, TokenKind *kind) {
    const char *quote = at + (*at == 'b' || *at == 'c');
    *kind = TOKEN_LITERAL;
    if (*quote == 'r' && quote[1 + strspn(quote + 1, "#")] == '"')
        return skip_raw_string(quote + 1);
    if (*at == '\'' && is_word_byte(at[1]) && *skip_word(at + 1) != '\'') {
        *kind = TOKEN_LIFETIME;
        return skip_word(at + 1);
    }
    if (*quote == '"' || *quote == '\'')
        return skip_quoted(quote);
    if (is_word_byte(*at)) {
        *kind = g_ascii_isdigit(*at) ? TOKEN_NUMBER : TOKEN_WORD;
        return skip_word(g_str_has_prefix(at, "r#") ? at + 2 : at);
    }
    *kind = strchr("([{", *at) ? TOKEN_OPEN : strchr(")]}", *at) ? TOKEN_CLOSE : TOKEN_MARK;
    return at + (!strncmp(at, "::", 2) || !strncmp(at, "->", 2) ? 2 : 1);
}

static bool pair_bracket(GArray *tokens, GArray *open) {
    guint last = tokens->len - 1;
    const Token *token = &g_array_index(tokens, Token, last);
    if (token->kind == TOKEN_OPEN)
        g_array_append_val(open, last);
    if (token->kind != TOKEN_CLOSE)
        return true;
    if (!open->len)
        return false;
    guint first = g_array_index(open, guint, open->len - 1);
    Token *partner = &g_array_index(tokens, Token, first);
    g_array_set_size(open, open->len - 1);
    partner->span = last - first + 1;
    return *token->text == (*partner->text == '(' ? ')' : *partner->text == '[' ? ']' : '}');
}

const Token *rust_tokenize(Catalog *catalog, const char *path, const char *text, GError **error) {
    g_autoptr(GArray) tokens = g_array_new(false, false, sizeof(Token));
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(guint));
    g_autoptr(GString) spelling = g_string_new(NULL);
    uint32_t line = 1;
    const char *at = text + text_mark_length(text);
    if (g_str_has_prefix(at, "#!/"))
        at += strcspn(at, "\n");
    while (*at) {
        TokenKind kind = TOKEN_END;
        const char *end = g_ascii_isspace(*at)    ? at + 1
                          : !strncmp(at, "//", 2) ? at + strcspn(at, "\n")
                          : !strncmp(at, "/*", 2) ? skip_comment(at)
                                                  : skip_token(at, &kind);
        if (!end) {
            error_set(error, "%s:%u: this string or comment is never closed", path, line);
            return NULL;
        }
        if (kind != TOKEN_END) {
            g_string_append_len(g_string_truncate(spelling, 0), at, end - at);
            Token token = {catalog_text(catalog, spelling->str), kind, line, 1};
            g_array_append_val(tokens, token);
            if (!pair_bracket(tokens, open)) {
                error_set(error, "%s:%u: this `%s` has no partner", path, line, token.text);
                return NULL;
            }
        }
        while (at < end)
            line += *at++ == '\n';
    }
    if (open->len) {
        const Token *token = &g_array_index(tokens, Token, g_array_index(open, guint, 0));
        error_set(error, "%s:%u: this `%s` is never closed", path, token->line, token->text);
        return NULL;
    }
    /* Several ends, so that a parser may look a few tokens ahead anywhere. */
    for (int i = 0; i < 4; i++)
        g_array_append_val(tokens, ((Token){"", TOKEN_END, line, 1}));
    size_t size = tokens->len * sizeof(Token);
    return memcpy(catalog_allocate(catalog, 1, size), tokens->data, size);
}

const Token *token_find(const Token *token, const char *marks) {
    for (int angles = 0; !token_ends_group(token); token += token->span) {
        if ((token->kind != TOKEN_MARK && token->kind != TOKEN_OPEN) || token->text[1])
            continue;
        if (!angles && (*token->text == '>' || strchr(marks, *token->text)))
            break;
        angles += (*token->text == '<') - (*token->text == '>');
    }
    return token;
}
