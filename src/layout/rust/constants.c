/* Evaluates the integer expressions of array lengths, discriminants and constant arguments. */
#include "layout/rust/crate.h"

typedef struct {
    Integer128 number;
    const char *integer; /* the name of its type */
} Value;

typedef struct {
    const Scope *scope;
    const Token *token;
    const char *expected;
    Term *fault;
} Evaluation;

static Value parse_binary(Evaluation *evaluation, int least_precedence);

static Value fail(Evaluation *evaluation, const char *name, const char *reason) {
    if (!evaluation->fault)
        evaluation->fault = term_unknown(evaluation->scope->crate, name, reason);
    return (Value){0, "usize"};
}

static Value adopt(Evaluation *evaluation, Term *term, const char *integer) {
    if (term->fault && !evaluation->fault)
        evaluation->fault = term;
    if (!term->fault && term->kind != TERM_VALUE)
        return fail(evaluation, term->name, "is not a constant");
    return (Value){term->value, integer};
}

static uint8_t size_of_integer(const Evaluation *evaluation, const char *name) {
    return rust_integer_size(name, evaluation->scope->crate->target);
}

static Value wrap(const Evaluation *evaluation, Bits128 bits, const char *integer) {
    uint8_t size = size_of_integer(evaluation, integer);
    if (!size)
        return (Value){(Integer128)bits, integer};
    return (Value){*integer == 'i' ? sign_extend(bits, size) : (Integer128)(bits & all_ones(size)),
                   integer};
}

static Value parse_number(Evaluation *evaluation, const char *text) {
    int base = *text != '0'     ? 10
               : text[1] == 'x' ? 16
               : text[1] == 'o' ? 8
               : text[1] == 'b' ? 2
                                : 10;
    const char *at = text + (base == 10 ? 0 : 2);
    Bits128 number = 0;
    for (; *at == '_' || (g_ascii_isxdigit(*at) && g_ascii_xdigit_value(*at) < base); at++)
        if (*at != '_')
            number = number * base + g_ascii_xdigit_value(*at);
    if (*at && !size_of_integer(evaluation, at))
        return fail(evaluation, text, "is not an integer");
    return (Value){(Integer128)number, *at ? at : evaluation->expected};
}

static Value parse_character(Evaluation *evaluation, const char *text) {
    static const char escapes[] = "n\nr\rt\t\\\\''\"\"";
    const char *inside = text + (*text == 'b' ? 2 : 1);
    if (inside[-1] != '\'')
        return fail(evaluation, text, "is not an integer");
    if (*inside != '\\')
        return (Value){g_utf8_get_char(inside), "u32"};
    const char *escape = strchr(escapes, inside[1]);
    return (Value){escape ? escape[1]
                          : (Integer128)g_ascii_strtoull(inside + 2 + (inside[2] == '{'), NULL, 16),
                   "u32"};
}

static Value measure_type(Evaluation *evaluation, bool wants_size) {
    Term *term = parse_type(evaluation->scope, &evaluation->token);
    if (term_lay_out(evaluation->scope->crate, term)->fault)
        return adopt(evaluation, term, "usize");
    token_take(&evaluation->token, ">");
    evaluation->token += token_is(evaluation->token, "(") ? evaluation->token->span : 0;
    return (Value){wants_size ? term->type.shape.size : term->type.shape.align, "usize"};
}

static Value value_of_item(Evaluation *evaluation, const Item *item) {
    Crate *crate = evaluation->scope->crate;
    Scope scope = {crate, item, NULL};
    const Token *token = item->body;
    const char *integer = parse_type(&scope, &token)->name;
    Term *known = term_make(crate, TERM_NAMED, item, NULL, 0);
    if (!known->expansion) {
        known->expansion = term_unknown(crate, item->path, "is a constant that needs a build");
        Term *value = token_take(&token, "=") ? parse_constant(&scope, &token, integer) : NULL;
        if (value && (value->fault || token_is(token, ";")))
            known->expansion = value;
    }
    return adopt(evaluation, known->expansion, integer);
}

static Value parse_name(Evaluation *evaluation) {
    const Scope *scope = evaluation->scope;
    g_autoptr(GPtrArray) path = g_ptr_array_new_null_terminated(4, NULL, true);
    do
        g_ptr_array_add(path, (char *)evaluation->token++->text);
    while (token_take(&evaluation->token, "::") && evaluation->token->kind == TOKEN_WORD);
    const char *last = path->pdata[path->len - 1];
    const char *owner = path->len > 1 ? path->pdata[path->len - 2] : "";
    uint8_t size = size_of_integer(evaluation, owner);
    Bits128 largest = all_ones(size) >> (*owner == 'i');
    if (size && (!strcmp(last, "MAX") || !strcmp(last, "MIN")))
        return wrap(evaluation, !strcmp(last, "MAX") ? largest : ~largest, owner);
    if (size && !strcmp(last, "BITS"))
        return (Value){size * 8, "u32"};
    if ((!strcmp(last, "size_of") || !strcmp(last, "align_of")) &&
        token_take(&evaluation->token, "<"))
        return measure_type(evaluation, *last == 's');
    if (!strcmp(last, "true") || !strcmp(last, "false"))
        return (Value){*last == 't', "u8"};
    if (path->len == 1 && scope_argument(scope, last))
        return adopt(evaluation, scope_argument(scope, last), evaluation->expected);
    const Item *item = resolve_path(scope->crate, scope_module(scope), (const char **)path->pdata);
    if (item && item->kind == ITEM_CONSTANT)
        return value_of_item(evaluation, item);
    g_autofree char *name = g_strjoinv("::", (char **)path->pdata);
    return fail(evaluation, name, "is not a constant that is known");
}

static Value parse_operand(Evaluation *evaluation);

static Value parse_unguarded(Evaluation *evaluation) {
    const Token *first = evaluation->token;
    if (first->kind == TOKEN_WORD)
        return parse_name(evaluation);
    if (token_ends_group(first))
        return fail(evaluation, first->text, "comes where a value should");
    evaluation->token++;
    if (first->kind == TOKEN_NUMBER)
        return parse_number(evaluation, first->text);
    if (first->kind == TOKEN_LITERAL)
        return parse_character(evaluation, first->text);
    if (token_is(first, "-") || token_is(first, "!")) {
        Value value = parse_operand(evaluation);
        return *first->text == '-' ? (Value){(Integer128) - (Bits128)value.number, value.integer}
                                   : wrap(evaluation, ~(Bits128)value.number, value.integer);
    }
    if (!token_is(first, "(") && !token_is(first, "{"))
        return fail(evaluation, first->text, "in a constant needs a build");
    Value value = parse_binary(evaluation, 1);
    if (!token_ends_group(evaluation->token))
        fail(evaluation, evaluation->token->text, "in a constant needs a build");
    evaluation->token = first + first->span;
    return value;
}

static Value parse_operand(Evaluation *evaluation) {
    Crate *crate = evaluation->scope->crate;
    if (crate->depth >= RUST_NESTING_LIMIT)
        return fail(evaluation, evaluation->token->text, "nests too deeply");
    crate->depth++;
    Value value = parse_unguarded(evaluation);
    crate->depth--;
    return value;
}

/* 0 if no operator comes next. A shift is two tokens. */
static int precedence_of(const Token *token) {
    static const char *const levels[] = {"|", "^", "&", "<>", "+-", "*/%"};
    if (token->kind != TOKEN_MARK || token->text[1] ||
        (strchr("<>", *token->text) && !token_is(token + 1, token->text)))
        return 0;
    for (size_t i = 0; i < G_N_ELEMENTS(levels); i++)
        if (strchr(levels[i], *token->text))
            return (int)i + 1;
    return 0;
}

static Value apply(Evaluation *evaluation, const char *sign, Value left, Value right) {
    Bits128 a = left.number, b = right.number;
    bool is_shift = *sign == '<' || *sign == '>';
    if (is_shift ? b >= 128 : strchr("/%", *sign) && (right.number == 0 || right.number == -1))
        return fail(evaluation, sign, "is given an operand that it cannot take");
    Bits128 result = *sign == '|'   ? a | b
                     : *sign == '^' ? a ^ b
                     : *sign == '&' ? a & b
                     : *sign == '<' ? a << b
                     : *sign == '>' ? (Bits128)(left.number >> b)
                     : *sign == '+' ? a + b
                     : *sign == '-' ? a - b
                     : *sign == '*' ? a * b
                     : *sign == '/' ? (Bits128)(left.number / right.number)
                                    : (Bits128)(left.number % right.number);
    return *sign == '<' ? wrap(evaluation, result, left.integer)
                        : (Value){(Integer128)result, left.integer};
}

static Value parse_binary(Evaluation *evaluation, int least_precedence) {
    Value left = parse_operand(evaluation);
    while (token_take(&evaluation->token, "as"))
        left =
            wrap(evaluation, left.number, parse_type(evaluation->scope, &evaluation->token)->name);
    for (int precedence; !evaluation->fault &&
                         (precedence = precedence_of(evaluation->token)) >= least_precedence;) {
        const char *sign = evaluation->token->text;
        evaluation->token += strchr("<>", *sign) ? 2 : 1;
        left = apply(evaluation, sign, left, parse_binary(evaluation, precedence + 1));
    }
    return left;
}

Term *parse_constant(const Scope *scope, const Token **token, const char *integer) {
    Evaluation evaluation = {scope, *token, integer ? integer : "usize", NULL};
    Value value = integer ? parse_binary(&evaluation, 1) : parse_operand(&evaluation);
    *token = evaluation.token;
    return evaluation.fault ? evaluation.fault : term_value(scope->crate, value.number);
}
