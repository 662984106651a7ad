/* One pass over the tokens, which counts brackets to tell where each declaration ends. */
#include "front/elision/outline.h"

#include "base/c_tokens.h"

/* The declaration at file scope that is being read. */
typedef struct {
    Part part;
    uint32_t start, token_count, name_count;
    bool is_static, is_inline, is_macro_call, has_initialiser, has_body, affects_others;
} Declaration;

typedef struct {
    const char *text;
    GArray *parts;
    Declaration open;
    CToken previous;
    uint32_t depth; /* of all brackets */
} Scan;

static Extent extent_of(const Scan *scan, CToken token) {
    uint32_t start = token.start - scan->text;
    return (Extent){start, start + token.length};
}

/* Returns the token after it. */
static CToken read_directive(Scan *scan, CToken hash) {
    CToken word = c_token_next(hash), token = word.starts_line ? word : c_token_next(word);
    CToken name = token;
    Extent stem = {0};
    for (CToken last; !token.starts_line;) {
        token = c_token_next(last = token);
        if (!stem.end && c_token_is(token, "##"))
            stem = extent_of(scan, last);
    }
    if (c_token_is(word, "define") && !name.starts_line) {
        Part macro = {PART_NAMED,
                      {extent_of(scan, name).end, extent_of(scan, token).start},
                      {extent_of(scan, name)},
                      stem};
        g_array_append_val(scan->parts, macro);
    }
    scan->open.affects_others |= scan->open.token_count > 0;
    return token;
}

static void end_declaration(Scan *scan, CToken last) {
    Declaration *open = &scan->open;
    if (open->has_body && open->is_inline) {
        bool is_optional = open->is_static && !open->affects_others;
        open->part.kind = is_optional ? PART_OPTIONAL_BODY : PART_NAMED;
        open->part.text.end = extent_of(scan, last).start;
        g_array_append_val(scan->parts, open->part);
    } else if (open->has_body || open->has_initialiser || open->is_macro_call) {
        Part part = {.kind = PART_ALWAYS, .text = {open->start, extent_of(scan, last).end}};
        g_array_append_val(scan->parts, part);
    }
    *open = (Declaration){0};
}

static void read_at_file_scope(Scan *scan, CToken token) {
    Declaration *open = &scan->open;
    if (!open->token_count++)
        open->start = extent_of(scan, token).start;
    if (token.kind == C_WORD) {
        open->is_static |= c_token_is(token, "static");
        open->is_inline |= memmem(token.start, token.length, "inline", strlen("inline")) != NULL;
    } else if (c_token_is(token, "(") && scan->previous.kind == C_WORD) {
        open->is_macro_call = open->token_count == 2;
        open->part.names[open->name_count++ % MOST_PART_NAMES] = extent_of(scan, scan->previous);
    } else if (c_token_is(token, "=")) {
        open->has_initialiser = true;
    } else if (c_token_is(token, "{") && c_token_is(scan->previous, ")") &&
               !open->has_initialiser) {
        open->has_body = true;
        open->part.text.start = extent_of(scan, token).end;
    } else if (c_token_is(token, ";")) {
        end_declaration(scan, token);
    }
}

/* A declaration in a body may be the first of its name. And a macro may have ended the body. */
static bool may_declare_for_others(CToken token) {
    return token.kind == C_WORD &&
           (c_token_is(token, "extern") || c_token_is(token, "static") || token.start[-1] == '\n');
}

static void read_token(Scan *scan, CToken token) {
    if (!scan->depth)
        read_at_file_scope(scan, token);
    else if (scan->open.has_body)
        scan->open.affects_others |= may_declare_for_others(token);
    bool closes = scan->depth && (*token.start == ')' || *token.start == '}');
    scan->depth += *token.start == '(' || *token.start == '{';
    scan->depth -= closes;
    if (closes && !scan->depth && (scan->open.has_body || scan->open.is_macro_call))
        end_declaration(scan, token);
    scan->previous = token;
}

GArray *outline_of(const char *text) {
    Scan scan = {.text = text, .parts = g_array_new(false, false, sizeof(Part))};
    for (CToken token = c_token_first(text); token.kind != C_END;) {
        if (token.starts_line && *token.start == '#') {
            token = read_directive(&scan, token);
        } else {
            read_token(&scan, token);
            token = c_token_next(token);
        }
    }
    return scan.parts;
}
