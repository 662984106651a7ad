/* Reads the statements that left no IR, or whose meaning the IR does not show. */
#include "fix/hazards.h"

#include "fix/keeping.h"
#include "fix/releasing.h"
#include "ownership/naming.h"

/* `(void)fd;` or `UNUSED(fd);` says that the author means to do nothing with it. */
static bool is_unused_mark(const Syntax *statement) {
    const Token *first = statement->first;
    return statement->last - first == 4 &&
           (token_is(first + 1, "void") || g_strstr_len(first->text, first->length, "UNUSED"));
}

static bool only_prints(const Subject *subject, const Syntax *statement) {
    const Token *name = statement->first;
    return statement->kind == SYNTAX_SIMPLE && name[1].partner == statement->last - 1 &&
           has_name_word(tokens_text(subject->function->pool, name, name),
                         "print printf fprintf dprintf debug dbg trace log assert");
}

/* The `(` of the call in whose arguments a token stands, or NULL. */
static const Token *enclosing_call(const Token *first, const Token *token, uint32_t *argument) {
    for (*argument = 0; --token > first;) {
        if (token->partner && token->partner < token)
            token = token->partner;
        else if (token_is(token, "(") && token_is_word(token - 1))
            return token;
        else
            *argument += token_is(token, ",");
    }
    return NULL;
}

static const Entity *function_named(const Program *program, const char *name) {
    for (uint32_t i = 0; i < program->entity_count; i++)
        if (program->entities[i]->symbol->is_function &&
            g_str_equal(program->entities[i]->name, name))
            return program->entities[i];
    return NULL;
}

/* Does an alternative to this text pass the subject to a call too? */
static bool has_compiled_twin(const Subject *subject, const Token *token) {
    const Function *function = subject->function;
    EACH_ITEM(item, function) {
        const Syntax *twin = item_is_call(item) ? syntax_at(&function->syntax, item->at) : NULL;
        for (uint32_t i = 0;
             twin && tokens_exclude(twin->first, token) && i < item->statement->arguments.count;
             i++)
            if (subject_tie(subject, argument_place(function, item->statement, i)) == TIE_SELF)
                return true;
    }
    return false;
}

/* Is the token the argument of a function that only looks at it? One that this configuration lacks
 * is taken to do so when it stands in for another call, and its name says nothing else. */
static bool is_only_shown(const Subject *subject, const Token *first, const Token *token) {
    const Function *function = subject->function;
    uint32_t argument;
    const Token *open = enclosing_call(first, token, &argument);
    if (!open || token_is(token - 1, "&") || token_is(token + 1, "="))
        return false;
    const char *name = tokens_text(function->pool, open - 1, open - 1);
    const Entity *callee = function_named(function->workshop->program, name);
    if (callee && function_result_type(callee)->kind < TYPE_POINTER &&
        only_looks(infer_parameter_role(function->workshop->inference, callee, argument)))
        return true;
    return !callee && !is_named_like_keeper(name) && !is_named_like_release(name) &&
           !has_release_word(name) && !has_name_word(name, "assign realloc return new create") &&
           has_compiled_twin(subject, token);
}

/* Could the text do more to the subject than reach through its variable, to other data? */
static bool may_handle(const Subject *subject, const Token *first, const Token *last) {
    bool is_variable = g_str_equal(subject->spelling, subject->root_name);
    for (const Token *token = first; token <= last; token++) {
        if (!tokens_mention(token, token, subject->root_name) ||
            (is_variable && is_only_shown(subject, first, token)))
            continue;
        bool selects = token_is(token + 1, "->") || token_is(token + 1, ".");
        if (is_variable ? !subject->is_shallow || token_is(token - 1, "&") ||
                              !(selects || token_is(token + 1, "["))
                        : !selects || !subject->member ||
                              strstr(subject->spelling,
                                     tokens_text(subject->function->pool, token + 2, token + 2)))
            return true;
    }
    return false;
}

/* Is the variable given its new object after the statement, on each path to the release? */
static bool is_superseded(const Subject *subject, const Syntax *statement, Position release) {
    const Syntax *origin = syntax_at(&subject->function->syntax, subject->origin);
    if (!origin || origin->kind != SYNTAX_SIMPLE || origin->first->arm ||
        !token_is(origin->first, subject->spelling) || !token_is(origin->first + 1, "=") ||
        tokens_mention(origin->first + 1, origin->last, subject->spelling) ||
        statement->last >= origin->first || subject->is_indirect || release < subject->origin ||
        syntax_is_unbraced(origin) || !syntax_holds(origin->parent, release))
        return false;
    for (const Syntax *later = origin; later && later->first->at < release; later = later->next)
        if (later->kind == SYNTAX_LABEL)
            return false;
    for (const Syntax *outer = origin; outer; outer = outer->parent)
        if (outer->kind == SYNTAX_LOOP && syntax_holds(outer, statement->first->at))
            return false;
    return true;
}

/* Can no run of the function pass both? They are alternatives of an `#if`, or the statement is in
 * a block of plain statements that ends in a `return`. */
static bool is_apart(const Subject *subject, const Syntax *statement, Position release) {
    const Syntax *site = syntax_at(&subject->function->syntax, release);
    if (!site || site == statement)
        return false;
    if (tokens_exclude(statement->first, site->first))
        return true;
    const Syntax *end = statement;
    while (end->kind == SYNTAX_SIMPLE && !syntax_is_unbraced(end))
        end = end->next;
    return end->kind == SYNTAX_RETURN && end->first->arm == statement->first->arm &&
           end->last->at < release;
}

/* `is_before`: it cannot run after the release. */
static bool hides(const Subject *subject, const Syntax *statement, bool is_before) {
    const Token *last = statement->child ? statement->child->first - 1 : statement->last;
    if (!(statement->first->arm || !is_before || is_unused_mark(statement)) ||
        !tokens_mention(statement->first, last, subject->root_name) ||
        function_has_items(subject->function, statement))
        return false;
    return !is_before || statement->first->at < subject->origin ||
           (!only_prints(subject, statement) && may_handle(subject, statement->first, last));
}

bool subject_is_hidden(const Subject *subject, Position release) {
    const GPtrArray *all = subject->function->syntax.all;
    for (guint i = 0; i < all->len; i++) {
        const Syntax *statement = all->pdata[i];
        if (hides(subject, statement, statement->first->at <= release) &&
            !is_superseded(subject, statement, release) && !is_apart(subject, statement, release))
            return true;
    }
    return false;
}

/* The end of the text from which control can come to a statement. */
static Position reach_of(const Function *function, const Syntax *exit) {
    Position reach = exit->last->at;
    for (const Syntax *outer = exit; outer; outer = outer->parent)
        reach = outer->kind == SYNTAX_LOOP ? outer->last->at : reach;
    for (guint i = 0; i < function->syntax.all->len; i++) {
        const Syntax *label = function->syntax.all->pdata[i];
        if (label->kind == SYNTAX_LABEL && label->first->at < reach &&
            !token_is(label->first, "case") && !token_is(label->first, "default"))
            return UINT64_MAX;
    }
    return reach;
}

bool subject_is_hidden_before(const Subject *subject, const Syntax *exit) {
    const GPtrArray *all = subject->function->syntax.all;
    Position reach = reach_of(subject->function, exit);
    for (guint i = 0; i < all->len; i++) {
        const Syntax *statement = all->pdata[i];
        if ((statement->first->at <= reach || is_unused_mark(statement)) &&
            hides(subject, statement, true) &&
            !is_superseded(subject, statement, exit->first->at) &&
            !is_apart(subject, statement, exit->first->at))
            return true;
    }
    return false;
}

bool subject_is_hidden_after(const Subject *subject, const Syntax *start) {
    const GPtrArray *all = subject->function->syntax.all;
    for (guint i = 0; i < all->len; i++) {
        const Syntax *statement = all->pdata[i];
        if (statement->first > start->last && statement->last <= start->parent->last &&
            hides(subject, statement, false))
            return true;
    }
    return false;
}

bool subject_is_set_between(const Subject *subject, Position a, Position b) {
    const Function *function = subject->function;
    EACH_ITEM(item, function)
        if (MIN(a, b) < item->at && item->at < MAX(a, b) && item->statement &&
            item->statement->kind != STATEMENT_DEAD &&
            subject_tie(subject, item->statement->target))
            return true;
    return false;
}

/* One of two alternatives is not claimed. */
static bool makes_claim(const char *assertion, const char *pattern) {
    return !strstr(assertion, "||") && g_regex_match_simple(pattern, assertion, G_REGEX_RAW, 0);
}

bool subject_is_asserted_empty(const Subject *subject, Position site) {
    const Function *function = subject->function;
    g_autofree char *name = g_regex_escape_string(subject->spelling, -1);
    const char *claim = pool_format(
        function->pool, "(?:! *%s|\\b%s *== *(?:NULL|0|-1)|(?i:undef|null)\\w* *\\(%s\\)) *[)&,]",
        name, name, name);
    for (guint i = 0; i < function->syntax.all->len; i++) {
        const Syntax *statement = function->syntax.all->pdata[i];
        Position at = statement->first->at;
        if (statement->kind == SYNTAX_SIMPLE && subject->origin < at && at < site &&
            syntax_holds(statement->parent, site) &&
            strcasestr(tokens_text(function->pool, statement->first, statement->first), "assert") &&
            makes_claim(tokens_text(function->pool, statement->first, statement->last), claim) &&
            !subject_is_set_between(subject, at, site))
            return true;
    }
    return false;
}

/* The `if` without an `else` that has the statement as all of its body, or NULL. */
static const Syntax *sole_guard(const Syntax *statement) {
    if (statement->parent && !syntax_is_unbraced(statement) && !statement->previous &&
        statement->next && statement->next->kind == SYNTAX_CLOSE)
        statement = statement->parent;
    const Syntax *choice = statement->parent;
    return choice && choice->kind == SYNTAX_IF && choice->child == statement && !statement->next
               ? choice
               : NULL;
}

bool subject_is_spared(const Subject *subject, Position site) {
    const Function *function = subject->function;
    EACH_ITEM(item, function) {
        const Syntax *release =
            subject_is_released_by(subject, item) ? syntax_at(&function->syntax, item->at) : NULL;
        const Syntax *guard =
            release && release->kind == SYNTAX_SIMPLE ? sole_guard(release) : NULL;
        if (guard && subject->origin < guard->first->at && guard->last->at < site &&
            syntax_holds(guard->parent, site) &&
            !tokens_mention(guard->first, guard->child->first - 1, subject->root_name) &&
            !subject_is_set_between(subject, guard->last->at, site))
            return true;
    }
    return false;
}

bool is_commented_out(const Function *function, const char *call) {
    const char *statement = pool_format(function->pool, "%s;", call);
    const Syntax *body = function->syntax.body;
    for (const Token *token = body->first; token < body->last; token++) {
        const char *gap = token->text + token->length;
        if (!token[1].follows_directive && g_strstr_len(gap, token[1].text - gap, statement))
            return true;
    }
    return false;
}

bool subject_is_reopened_by_callee(const Subject *subject) {
    const Function *function = subject->function;
    EACH_ITEM(item, function) {
        const Function *callee =
            item_is_call(item) && subject_is_descriptor(subject)
                ? function_of(function->workshop, function_callee(function, item->statement))
                : NULL;
        for (uint32_t i = 0;
             callee && callee->syntax.body &&
             i < MIN(item->statement->arguments.count, callee->body->parameter_count);
             i++) {
            const Local *parameter =
                body_local(callee->unit, callee->body, (LocalId){FIRST_PARAMETER + i});
            if (subject_tie(subject, argument_place(function, item->statement, i)) == TIE_SELF &&
                tokens_assign(callee->syntax.body->first, callee->syntax.body->last,
                              unit_string(callee->unit, parameter->name)))
                return true;
        }
    }
    return false;
}

bool drops_interpreter_lock(const Syntax *statement) {
    return token_is(statement->first, "PyGILState_Release");
}

bool lacks_interpreter_lock(Site site) {
    for (const Syntax *outer = site.statement; outer; outer = outer->parent)
        for (const Syntax *earlier = site.is_after ? outer : outer->previous; earlier;
             earlier = earlier->previous)
            if (drops_interpreter_lock(earlier))
                return true;
    return false;
}
