/* Writes statements, with the indentation, braces and line ends of their neighbours. */
#include "fix/patch.h"

#include "base/text_file.h"

#define BLANKS " \t"

static void clear_change(void *change) {
    g_free(((Change *)change)->text);
}

Draft *draft_new(const Function *function) {
    Draft *draft = g_new(Draft, 1);
    *draft = (Draft){.file = g_strdup(function->file),
                     .first_line = function->syntax.name->at >> 32,
                     .last_line = function->syntax.body->last->at >> 32,
                     .changes = g_array_new(false, false, sizeof(Change))};
    g_array_set_clear_func(draft->changes, clear_change);
    return draft;
}

void draft_free(Draft *draft) {
    g_array_unref(draft->changes);
    g_free(draft->file);
    g_free(draft->title);
    g_free(draft);
}

static void change(Draft *draft, const Function *function, const char *start, const char *end,
                   Turn turn, const char *text) {
    const char *file = function->syntax.text.start;
    GString *fitted = g_string_new(text);
    g_string_replace(fitted, "\r\n", "\n", 0);
    g_string_replace(fitted, "\n", text_line_end(file, start - file), 0);
    Change made = {start - file, end - file, turn, g_string_free(fitted, false)};
    g_array_append_val(draft->changes, made);
}

static const char *end_of(const Token *token) {
    return token->text + token->length;
}

static const char *line_start(const Token *token) {
    return token->text - ((uint32_t)token->at - 1);
}

static bool starts_line(const Token *token) {
    return line_start(token) + strspn(line_start(token), BLANKS) == token->text;
}

static const char *indent_of_line(const Function *function, const Token *token) {
    const char *start = line_start(token);
    return pool_format(function->pool, "%.*s", (int)strspn(start, BLANKS), start);
}

/* The end of the token's line, when no more than a comment stands before that; else NULL. */
static const char *free_line_end(const Token *token) {
    const char *rest = end_of(token), *end = rest + strcspn(rest, "\r\n");
    const char *comment = g_strrstr_len(rest, end - rest, "/*");
    bool is_free = token[1].text >= end && end[-1] != '\\' &&
                   (!comment || g_strstr_len(comment, end - comment, "*/"));
    return is_free ? end : NULL;
}

/* One level of indentation, as the code around a statement has it. */
static const char *level(const Function *function, const Syntax *statement) {
    for (; statement->parent; statement = statement->parent) {
        const char *inner = indent_of_line(function, statement->first);
        const char *outer = indent_of_line(function, statement->parent->first);
        if (statement->kind != SYNTAX_CLOSE && starts_line(statement->first) &&
            g_str_has_prefix(inner, outer) && inner[strlen(outer)])
            return inner + strlen(outer);
    }
    const Token *first = statement->child->first;
    return starts_line(first) && *indent_of_line(function, first) ? indent_of_line(function, first)
                                                                  : "    ";
}

typedef enum { BRACE_ATTACHED, BRACE_BELOW, BRACE_INDENTED } BraceStyle;

/* By the first `if` with braces from the function on, or else in the file. */
static BraceStyle brace_style(const Function *function) {
    static const char pattern[] = "^([ \\t]+)if ?\\(.*\\)[ \\t]*(?:\\R([ \\t]*))?\\{[ \\t]*$";
    g_autoptr(GRegex) braced = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    Text text = function->syntax.text;
    int start = (int)(line_start(function->syntax.name) - text.start);
    if (!g_regex_match_full(braced, text.start, (gssize)text.length, start, 0, NULL, NULL))
        start = 0;
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(braced, text.start, (gssize)text.length, start, 0, &match, NULL);
    if (g_match_info_get_match_count(match) < 3)
        return BRACE_ATTACHED;
    g_autofree char *outer = g_match_info_fetch(match, 1), *inner = g_match_info_fetch(match, 2);
    return g_str_equal(outer, inner) ? BRACE_BELOW : BRACE_INDENTED;
}

bool can_add_at(const Syntax *statement) {
    if (!statement->parent || statement->kind == SYNTAX_BLOCK || statement->kind == SYNTAX_LABEL)
        return false;
    if (!syntax_is_unbraced(statement))
        return true;
    bool is_chained = statement->kind == SYNTAX_IF && token_is(statement->first - 1, "else");
    for (const Token *token = statement->first; token <= statement->last; token++)
        if (token->follows_directive)
            return false;
    return !is_chained;
}

static bool cuddles_else(const Function *function, BraceStyle style) {
    const char *text = function->syntax.text.start;
    return style == BRACE_ATTACHED &&
           (strstr(text, "} else") || !g_regex_match_simple("}\\s+else\\b", text, G_REGEX_RAW, 0));
}

/* Puts braces around the body of an `if` or a loop, and returns the indentation within them. */
static const char *add_braces(Draft *draft, const Function *function, const Syntax *body) {
    Pool *pool = function->pool;
    const Token *head = body->first - 1, *after = body->last + 1;
    BraceStyle style = brace_style(function);
    const char *brace = indent_of_line(function, body->previous ? head : body->parent->first);
    if (style == BRACE_INDENTED)
        brace = pool_format(pool, "%s%s", brace, level(function, body));
    const char *inner = starts_line(body->first) && style != BRACE_INDENTED
                            ? indent_of_line(function, body->first)
                            : pool_format(pool, "%s%s", brace, level(function, body));
    const char *open = style == BRACE_ATTACHED ? " {" : pool_format(pool, "\n%s{", brace);
    if (end_of(head) + strspn(end_of(head), BLANKS "\r\n") == body->first->text)
        change(draft, function, end_of(head), body->first->text, TURN_OPEN,
               pool_format(pool, "%s\n%s", open, inner));
    else
        change(draft, function, end_of(head), end_of(head), TURN_OPEN, open);

    bool is_continued = body->next || token_is(body->parent->first, "do");
    if (is_continued && starts_line(after) && !after->follows_directive &&
        cuddles_else(function, style)) {
        change(draft, function, after->text, after->text, TURN_CLOSE, "} ");
    } else {
        const char *end = free_line_end(body->last) ?: end_of(body->last);
        change(draft, function, end, end, TURN_CLOSE, pool_format(pool, "\n%s}", brace));
    }
    return inner;
}

/* The indentation of a statement's line, or NULL when other code stands before it there. */
static const char *own_indent(const Function *function, const Syntax *statement) {
    if (!starts_line(statement->first))
        return NULL;
    if (statement->kind != SYNTAX_CLOSE)
        return indent_of_line(function, statement->first);
    for (const Syntax *other = statement->previous; other; other = other->previous)
        if (other->kind != SYNTAX_LABEL && starts_line(other->first))
            return indent_of_line(function, other->first);
    return pool_format(function->pool, "%s%s", indent_of_line(function, statement->first),
                       level(function, statement));
}

static void add_else(Draft *draft, const Function *function, const Syntax *choice,
                     const char *condition, const char *code) {
    Pool *pool = function->pool;
    const char *indent = indent_of_line(function, choice->first), *more = level(function, choice);
    const char *head = condition ? pool_format(pool, "else if (%s)", condition) : "else";
    const char *at = free_line_end(choice->last) ?: end_of(choice->last);
    bool is_attached = choice->child->kind == SYNTAX_BLOCK && !starts_line(choice->child->first) &&
                       at == end_of(choice->last);
    change(draft, function, at, at, TURN_ELSE,
           is_attached ? pool_format(pool, " %s {\n%s%s%s\n%s}", head, indent, more, code, indent)
                       : pool_format(pool, "\n%s%s\n%s%s%s", indent, head, indent, more, code));
}

void draft_add(Draft *draft, const Function *function, Site site, Turn turn, const char *condition,
               const char *code) {
    Pool *pool = function->pool;
    const Syntax *statement = site.statement;
    g_assert(can_add_at(statement));
    if (site.is_else) {
        add_else(draft, function, statement, condition, code);
        return;
    }
    bool is_unbraced = syntax_is_unbraced(statement);
    const char *indent =
        is_unbraced ? add_braces(draft, function, statement) : own_indent(function, statement);
    if (condition && indent)
        code = pool_format(pool, "if (%s)\n%s%s%s", condition, indent, level(function, statement),
                           code);
    else if (condition)
        code = pool_format(pool, "if (%s) { %s }", condition, code);
    const char *at = statement->first->text;
    if (site.is_after) {
        const char *end = indent ? free_line_end(statement->last) : NULL;
        at = end ?: end_of(statement->last);
        code = end || is_unbraced ? pool_format(pool, "\n%s%s", indent, code)
                                  : pool_format(pool, " %s", code);
    } else if (indent && !is_unbraced) {
        at = line_start(statement->first);
        code = pool_format(pool, "%s%s\n", indent, code);
    } else {
        code = pool_format(pool, "%s%s%s", code, indent ? "\n" : " ", indent ?: "");
    }
    change(draft, function, at, at, turn, code);
}

bool is_declaration(const Function *function, const Syntax *statement) {
    const Statement *live = function_first(function, statement, STATEMENT_LIVE);
    return statement->kind == SYNTAX_SIMPLE && live && !live->span.in_macro;
}

void draft_declare(Draft *draft, const Function *function, const Syntax *user, const char *code) {
    Site site = {.statement = user};
    if (!syntax_is_unbraced(user)) {
        const Syntax *block = user->parent;
        while (block->parent && (block->kind != SYNTAX_BLOCK || block->child->kind == SYNTAX_LABEL))
            block = block->parent;
        site.statement = block->child;
        while (site.statement->kind == SYNTAX_LABEL)
            site.statement = site.statement->next;
        for (const Syntax *other = site.statement;
             other != user && is_declaration(function, other) && !other->first->arm;
             other = other->next)
            site = (Site){.statement = other, .is_after = true};
    }
    if (can_add_at(site.statement))
        draft_add(draft, function, site, TURN_DECLARATION, NULL, code);
}

void draft_replace(Draft *draft, const Function *function, const Token *first, const Token *last,
                   const char *text) {
    change(draft, function, first->text, end_of(last), TURN_EXIT, text);
}

void draft_append(Draft *draft, const Function *function, const Token *token, const char *text) {
    change(draft, function, end_of(token), end_of(token), TURN_OPEN, text);
}

void draft_remove(Draft *draft, const Function *function, const Syntax *statement) {
    g_assert(!syntax_is_unbraced(statement));
    const char *start = statement->first->text, *end = end_of(statement->last);
    end += strspn(end, BLANKS);
    if (starts_line(statement->first) && (*end == '\r' || *end == '\n')) {
        start = line_start(statement->first);
        end += 1 + (end[0] == '\r' && end[1] == '\n');
    }
    /* A label needs a statement. */
    bool is_labelled = statement->previous && statement->previous->kind == SYNTAX_LABEL;
    if (is_labelled && statement->next->kind == SYNTAX_CLOSE)
        draft_replace(draft, function, statement->first, statement->last, ";");
    else
        change(draft, function, start, end, TURN_EXIT, "");
}

const char *unused_name(const Function *function, const char *wish) {
    const char *name = wish;
    for (int i = 2; tokens_mention(function->syntax.name, function->syntax.body->last, name); i++)
        name = pool_format(function->pool, "%s%d", wish, i);
    return name;
}

const char *presence_test(const Subject *subject) {
    return subject_is_descriptor(subject)
               ? pool_format(subject->function->pool, "%s >= 0", subject->spelling)
               : null_test(subject->function, subject->spelling, false);
}

const char *both_tests(const Function *function, const char *first, const char *second) {
    return first && second ? pool_format(function->pool, "%s && %s", first, second) : first ?: second;
}

const char *written_type(const Function *function, const Type *target) {
    const Unit *unit = function->unit;
    if (target->kind == TYPE_INTEGER && target->size == 1)
        return target->is_signed ? "char" : "unsigned char";
    for (uint32_t i = FIRST_PARAMETER; type_is_record(target) && i < function->body->locals.count;
         i++) {
        const Local *local = body_local(unit, function->body, (LocalId){i});
        const Type *type = unit_type(unit, local->type);
        if (type->kind != TYPE_POINTER || !local->name.index || local->span.in_macro ||
            !type_is_record(unit_type(unit, type->target)) ||
            unit_type(unit, type->target)->is_const ||
            unit_type(unit, type->target)->name.index != target->name.index)
            continue;
        Syntax whole = {.first = function->syntax.name, .last = function->syntax.body->last};
        const Token *name = syntax_token_at(&whole, span_position(local->span));
        if (name && token_is(name - 1, "*") && token_is_word(name - 2))
            return tokens_text(function->pool, name - 2 - token_is(name - 3, "struct"), name - 2);
    }
    return NULL;
}

const char *null_test(const Function *function, const char *pointer, bool is_null) {
    int votes = 0;
    for (const Token *token = function->syntax.body->first; token->length; token++) {
        votes += (token_is(token, "==") || token_is(token, "!=")) && token_is(token + 1, "NULL");
        votes -= token_is(token, "!") && token_is_word(token + 1) && !token_is(token + 2, "(");
    }
    if (votes > 0)
        return pool_format(function->pool, "%s %s NULL", pointer, is_null ? "==" : "!=");
    return pool_format(function->pool, "%s%s", is_null ? "!" : "", pointer);
}

static int compare_changes(const Change *a, const Change *b) {
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    if (a->end != b->end)
        return a->end < b->end ? -1 : 1;
    return (int)a->turn - (int)b->turn;
}

static bool merge_one(GArray *changes, const Change *new) {
    guint index = 0;
    for (guint i = 0; i < changes->len; i++) {
        const Change *old = &g_array_index(changes, Change, i);
        int order = compare_changes(old, new);
        if (!order && g_str_equal(old->text, new->text))
            return true;
        if (old->start < new->end &&new->start < old->end)
            return false;
        index += order <= 0;
    }
    g_array_insert_vals(changes, index, new, 1);
    return true;
}

bool changes_merge(GArray *changes, const GArray *more) {
    g_autoptr(GArray) trial = g_array_copy(changes);
    for (guint i = 0; i < more->len; i++)
        if (!merge_one(trial, &g_array_index(more, Change, i)))
            return false;
    g_array_append_vals(g_array_set_size(changes, 0), trial->data, trial->len);
    return true;
}

GBytes *changes_apply(const GArray *changes, Text text) {
    GString *out = g_string_sized_new(text.length);
    size_t done = 0;
    for (guint i = 0; i < changes->len; i++) {
        const Change *made = &g_array_index(changes, Change, i);
        g_string_append_len(out, text.start + done, (gssize)(made->start - done));
        g_string_append(out, made->text);
        done = made->end;
    }
    g_string_append_len(out, text.start + done, (gssize)(text.length - done));
    return g_string_free_to_bytes(out);
}

size_t changes_undo(const GArray *changes, size_t offset, bool *is_added) {
    *is_added = false;
    for (guint i = 0; i < changes->len; i++) {
        const Change *made = &g_array_index(changes, Change, i);
        size_t length = strlen(made->text);
        if (offset < made->start)
            break;
        if ((*is_added = offset < made->start + length))
            return made->start;
        offset = offset - length + (made->end - made->start);
    }
    return offset;
}
