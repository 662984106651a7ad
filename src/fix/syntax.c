/* Cuts a function's text into tokens, and those into statements. */
#include "fix/syntax.h"

enum { DEEPEST = 500 };

typedef struct {
    const char *at, *end, *line_start;
    uint32_t line;
    Pool *pool;
    const Arm *arm;
    bool saw_directive, line_has_token;
} Lexer;

static bool is_line_end(char byte) {
    return byte == '\n' || byte == '\r';
}

static void advance(Lexer *lexer) {
    if (lexer->at == lexer->end)
        return;
    char byte = *lexer->at++;
    if (is_line_end(byte)) {
        lexer->at += byte == '\r' && *lexer->at == '\n';
        lexer->line++;
        lexer->line_start = lexer->at;
    }
}

/* One byte, or a backslash with what it escapes. */
static void advance_escaped(Lexer *lexer) {
    if (*lexer->at == '\\')
        advance(lexer);
    advance(lexer);
}

static bool skip_comment(Lexer *lexer) {
    if (lexer->at[0] != '/' || (lexer->at[1] != '/' && lexer->at[1] != '*'))
        return false;
    if (lexer->at[1] == '/') {
        while (lexer->at < lexer->end && !is_line_end(*lexer->at))
            advance_escaped(lexer);
        return true;
    }
    const char *close = strstr(lexer->at + 2, "*/");
    while (lexer->at < (close ? close + 2 : lexer->end))
        advance(lexer);
    return true;
}

static void skip_token(Lexer *lexer) {
    char first = *lexer->at++;
    if (first == '"' || first == '\'') {
        while (lexer->at < lexer->end && *lexer->at != first && !is_line_end(*lexer->at))
            advance_escaped(lexer);
        lexer->at += *lexer->at == first;
    } else if (is_word_byte(first)) {
        while (is_word_byte(*lexer->at))
            lexer->at++;
    } else if ((first == '-' && *lexer->at == '>') ||
               (first && strchr("=!<>+-*/%&|^", first) && *lexer->at == '=')) {
        lexer->at++;
    }
}

static void skip_directive(Lexer *lexer) {
    const char *word = lexer->at + 1 + strspn(lexer->at + 1, " \t");
    const Arm *old = lexer->arm;
    if (g_str_has_prefix(word, "if") || g_str_has_prefix(word, "el")) {
        Arm *arm = POOL_NEW(lexer->pool, Arm, 1);
        *arm = *word == 'e' && old ? *old : (Arm){old, arm};
        lexer->arm = arm;
    } else if (g_str_has_prefix(word, "endif") && old) {
        lexer->arm = old->outer;
    }
    lexer->saw_directive = true;
    while (lexer->at < lexer->end && !is_line_end(*lexer->at)) {
        if (*lexer->at == '\\')
            advance_escaped(lexer);
        else if (!skip_comment(lexer))
            skip_token(lexer);
    }
}

/* At the end of the text its length is 0. */
static Token next_token(Lexer *lexer) {
    while (lexer->at < lexer->end) {
        if (g_ascii_isspace(*lexer->at) || *lexer->at == '\\') {
            lexer->line_has_token &= !is_line_end(*lexer->at);
            advance(lexer);
        } else if (*lexer->at == '#' && !lexer->line_has_token) {
            skip_directive(lexer);
        } else if (!skip_comment(lexer)) {
            break;
        }
    }
    Token token = {.text = lexer->at,
                   .at = position_at(lexer->line, lexer->at - lexer->line_start + 1),
                   .follows_directive = lexer->saw_directive,
                   .arm = lexer->arm};
    if (lexer->at < lexer->end)
        skip_token(lexer);
    token.length = lexer->at - token.text;
    lexer->saw_directive = false;
    lexer->line_has_token = true;
    return token;
}

/* From the name to the `}` that ends the body, between two empty tokens. Returns that `}`. */
static const Token *read_tokens(Lexer lexer, Pool *pool, const Token **name) {
    g_autoptr(GArray) list = g_array_new(false, false, sizeof(Token));
    Token empty = {.text = lexer.at};
    g_array_append_val(list, empty);
    for (int braces = 0;;) {
        Token token = next_token(&lexer);
        if (!token.length)
            return NULL;
        g_array_append_val(list, token);
        braces += token_is(&token, "{");
        if (token_is(&token, "}") && --braces <= 0)
            break;
    }
    empty.text = lexer.at;
    g_array_append_val(list, empty);
    Token *tokens = pool_copy(pool, list->data, list->len * sizeof(Token));
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    for (Token *token = tokens + 1; token->length; token++) {
        if (strchr("([{", *token->text)) {
            g_ptr_array_add(open, token);
        } else if (strchr(")]}", *token->text) && open->len) {
            Token *partner = g_ptr_array_steal_index(open, open->len - 1);
            if (strchr("([{)]}", *partner->text)[3] != *token->text)
                return NULL;
            partner->partner = token;
            token->partner = partner;
        }
    }
    *name = tokens + 1;
    return open->len ? NULL : tokens + list->len - 2;
}

typedef struct {
    Pool *pool;
    GPtrArray *all;
    const Token *token;
    int depth;
} Parser;

static bool is_one_of(const Token *token, const char *const *words) {
    for (; *words; words++)
        if (token_is(token, *words))
            return true;
    return false;
}

static bool starts_statement(const Token *token) {
    return is_one_of(token, (const char *[]){"if", "else", "for", "while", "do", "switch", "return",
                                             "goto", "break", "continue", "case", NULL});
}

/* Past the next `mark` outside brackets. A macro may do without its `;`. */
static bool skip_past(Parser *parser, const char *mark) {
    const Token *first = parser->token;
    while (!token_is(parser->token, mark)) {
        const Token *token = parser->token;
        if (!token->length || strchr(")]}", *token->text) ||
            (token != first && starts_statement(token)))
            return token != first;
        parser->token = (token->partner ?: token) + 1;
    }
    parser->token++;
    return true;
}

static bool skip_parentheses(Parser *parser) {
    if (!token_is(parser->token, "("))
        return false;
    parser->token = parser->token->partner + 1;
    return true;
}

static Syntax *read_statement(Parser *parser, Syntax *parent, Syntax *previous);

static Syntax *read_body(Parser *parser, Syntax *parent, Syntax *previous) {
    Syntax *body = read_statement(parser, parent, previous);
    return body && body->kind != SYNTAX_LABEL && body->kind != SYNTAX_CLOSE ? body : NULL;
}

static bool read_block(Parser *parser, Syntax *block) {
    parser->token++;
    Syntax *last = NULL;
    do
        last = read_statement(parser, block, last);
    while (last && last->kind != SYNTAX_CLOSE);
    return last;
}

static bool read_if(Parser *parser, Syntax *statement) {
    parser->token++;
    Syntax *then = skip_parentheses(parser) ? read_body(parser, statement, NULL) : NULL;
    if (!then || !token_is(parser->token, "else"))
        return then;
    parser->token++;
    return read_body(parser, statement, then);
}

static bool read_loop(Parser *parser, Syntax *loop) {
    if (!token_is(parser->token++, "do"))
        return skip_parentheses(parser) && read_body(parser, loop, NULL);
    return read_body(parser, loop, NULL) && token_is(parser->token, "while") &&
           skip_past(parser, ";");
}

static SyntaxKind kind_of(const Token *first) {
    if (token_is(first, "{") || token_is(first, "}"))
        return token_is(first, "{") ? SYNTAX_BLOCK : SYNTAX_CLOSE;
    if (token_is(first, "if") || token_is(first, "return"))
        return token_is(first, "if") ? SYNTAX_IF : SYNTAX_RETURN;
    if (is_one_of(first, (const char *[]){"goto", "break", "continue", NULL}))
        return SYNTAX_JUMP;
    if (is_one_of(first, (const char *[]){"for", "while", "do", "switch", NULL}))
        return SYNTAX_LOOP;
    if (!token_is_word(first))
        return SYNTAX_SIMPLE;
    if (token_is(first, "case") || token_is(first + 1, ":"))
        return SYNTAX_LABEL;
    const Token *after = token_is(first + 1, "(") ? first[1].partner + 1 : NULL;
    return after && (token_is(after, "{") || token_is_word(after)) ? SYNTAX_LOOP : SYNTAX_SIMPLE;
}

static bool read_rest(Parser *parser, Syntax *statement) {
    switch (statement->kind) {
    case SYNTAX_BLOCK:
        return read_block(parser, statement);
    case SYNTAX_CLOSE:
        return parser->token++;
    case SYNTAX_IF:
        return read_if(parser, statement);
    case SYNTAX_LOOP:
        return read_loop(parser, statement);
    default:
        return !token_is(parser->token, "else") &&
               skip_past(parser, statement->kind == SYNTAX_LABEL ? ":" : ";");
    }
}

static Syntax *read_statement(Parser *parser, Syntax *parent, Syntax *previous) {
    if (!parser->token->length || parser->depth == DEEPEST)
        return NULL;
    Syntax *statement = POOL_NEW(parser->pool, Syntax, 1);
    *statement =
        (Syntax){kind_of(parser->token), parser->token, .parent = parent, .previous = previous};
    if (parent)
        *(previous ? &previous->next : &parent->child) = statement;
    g_ptr_array_add(parser->all, statement);
    parser->depth++;
    bool is_read = read_rest(parser, statement);
    parser->depth--;
    statement->last = parser->token - 1;
    return is_read ? statement : NULL;
}

bool syntax_read(FunctionSyntax *function, Pool *pool, Sources *sources, Location name) {
    *function = (FunctionSyntax){sources_text(sources, name.file), .all = g_ptr_array_new()};
    Excerpt excerpt = sources_excerpt(sources, name);
    if (!excerpt.marked.start)
        return false;
    Lexer lexer = {excerpt.marked.start,
                   function->text.start + function->text.length,
                   excerpt.before.start,
                   name.line,
                   pool,
                   .line_has_token = true};
    const Token *close = read_tokens(lexer, pool, &function->name);
    if (close && close->partner)
        function->body =
            read_statement(&(Parser){pool, function->all, close->partner, 0}, NULL, NULL);
    return function->body && function->body->last == close;
}

const Syntax *syntax_at(const FunctionSyntax *function, Position at) {
    const Syntax *found = NULL;
    for (const Syntax *statement = function->body; statement;) {
        if (syntax_holds(statement, at)) {
            found = statement;
            statement = statement->child;
        } else {
            statement = statement->next;
        }
    }
    return found;
}

const Token *syntax_token_at(const Syntax *statement, Position at) {
    for (const Token *token = statement->first; token <= statement->last; token++)
        if (token->at == at)
            return token;
    return NULL;
}

const Token *tokens_argument_end(const Token *first, const Token *end) {
    while (first < end && !token_is(first, ","))
        first = (first->partner ?: first) + 1;
    return first;
}

bool tokens_mention(const Token *first, const Token *last, const char *word) {
    for (const Token *token = first; token <= last; token++)
        if (token_is(token, word) && !token_is(token - 1, ".") && !token_is(token - 1, "->"))
            return true;
    return false;
}

bool tokens_assign(const Token *first, const Token *last, const char *name) {
    for (const Token *token = first; token < last; token++)
        if (token_is(token, name) &&
            (token_is(token + 1, "=") || (token_is(token - 1, "&") && !token_is(token + 1, "->"))))
            return true;
    return false;
}

bool tokens_exclude(const Token *a, const Token *b) {
    for (const Arm *ours = a->arm; ours; ours = ours->outer)
        for (const Arm *theirs = b->arm; theirs; theirs = theirs->outer)
            if (ours != theirs && ours->first == theirs->first)
                return true;
    return false;
}

char *tokens_text(Pool *pool, const Token *first, const Token *last) {
    int length = first <= last ? (int)(last->text + last->length - first->text) : 0;
    return pool_format(pool, "%.*s", length, first->text);
}

char *tokens_line(Pool *pool, const Token *first, const Token *last) {
    char *line = tokens_text(pool, first, first);
    for (const Token *token = first + 1; token <= last; token++)
        line = pool_format(pool, "%s%s%.*s", line,
                           token[-1].text + token[-1].length < token->text ? " " : "",
                           (int)token->length, token->text);
    return line;
}

bool tokens_spell(const Token *first, const Token *last, const char *text) {
    for (const Token *token = first; token <= last; text += token++->length) {
        text += strspn(text, " \t\r\n");
        if (strncmp(text, token->text, token->length) != 0)
            return false;
    }
    return !*text;
}
