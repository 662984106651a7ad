/* Mends `p = realloc(p, n)`, which loses the old block when it fails.
 *
 * Where the function leaves on failure and has changed nothing else of the record, the field keeps
 * the old block. Otherwise the old block is released, and the code goes on as it did, with NULL.
 * With a size of 0, NULL means that the block was released, which is no failure.
 */
#include "fix/drafts.h"
#include "fix/releasers.h"

typedef struct {
    Subject subject;
    const Syntax *statement;
    const Token *target, *call, *close; /* the start of the assignment, and the call's two ends */
    const char *name;                   /* of the new variable */
    const char *unless_empty;           /* ` && size != 0`, or nothing */
} Regrowth;

static const Item *find_resize(const Subject *subject, const Syntax *statement) {
    const Function *function = subject->function;
    EACH_ITEM(item, function) {
        if (!item_is_call(item) || !syntax_holds(statement, item->at))
            continue;
        for (uint32_t i = 0; i < item->statement->arguments.count; i++)
            if (subject_tie(subject, argument_place(function, item->statement, i)) == TIE_SELF &&
                call_role(function, item->statement, i, RANGE_ANY) == PARAMETER_RESIZED)
                return item;
    }
    return NULL;
}

/* By how the statement works it out, before the item that uses it. */
static bool is_above_zero(const Function *function, const Item *user, Operand size) {
    if (size.kind != OPERAND_PLACE)
        return size.kind == OPERAND_INTEGER && size.integer > 0;
    for (const Item *item = user - 1; item->block == user->block; item--) {
        const Statement *sum = item->statement;
        if (sum->target.index != size.place.index)
            continue;
        bool a = is_above_zero(function, item, sum->a), b = is_above_zero(function, item, sum->b);
        if (sum->kind == STATEMENT_COPY || sum->kind == STATEMENT_CONVERT)
            return a;
        return sum->kind == STATEMENT_BINARY && ((sum->operation == OPERATOR_ADD && (a || b)) ||
                                                 (sum->operation == OPERATOR_MULTIPLY && a && b));
    }
    return false;
}

/* NULL when the text cannot be worked out twice. */
static const char *test_of_size(const Function *function, const Token *first, const Token *last) {
    bool binds = true;
    for (const Token *token = first; token <= last; token++) {
        bool is_doubled = *token->text == *token[1].text && token->text + 1 == token[1].text;
        if (token->text[token->length - 1] == '=' || (is_doubled && strchr("+-", *token->text)) ||
            (token_is_word(token) && token_is(token + 1, "(") && !token_is(token, "sizeof")))
            return NULL;
        binds &= !strchr("?&|^", *token->text);
    }
    return pool_format(function->pool, binds ? " && %s != 0" : " && (%s) != 0",
                       tokens_text(function->pool, first, last));
}

static bool find_sizes(Regrowth *found, const Item *item) {
    const Function *function = found->subject.function;
    const Token *first = found->call + 2;
    found->unless_empty = "";
    for (uint32_t i = 0; i < item->statement->arguments.count; i++) {
        const Token *end = tokens_argument_end(first, found->close);
        Operand size = call_argument(function->unit, item->statement, i);
        if (unit_type(function->unit, size.type)->kind == TYPE_INTEGER &&
            !is_above_zero(function, item, size)) {
            const char *test = first < end ? test_of_size(function, first, end - 1) : NULL;
            if (!test)
                return false;
            found->unless_empty = pool_format(function->pool, "%s%s", found->unless_empty, test);
        }
        first = end + 1;
    }
    /* A macro may pass other arguments than it takes. */
    return first == found->close + 1;
}

/* The assignment is the whole statement, or the first thing that an `if` works out. */
static bool find_regrowth(Regrowth *found, const Function *function, const Finding *finding) {
    Position where = position_in(function, finding->where);
    const Syntax *statement = found->statement = syntax_at(&function->syntax, where);
    if (!subject_find(&found->subject, function, finding->object, where) || !can_add_at(statement))
        return false;
    const Item *item = find_resize(&found->subject, statement);
    found->call = item ? syntax_token_at(statement, item->at) : NULL;
    if (!found->call || !token_is(found->call + 1, "("))
        return false;
    found->close = found->call[1].partner;
    const Token *equals = found->call - 1;
    if (token_is(equals, ")"))
        equals = equals->partner - 1;
    found->target = statement->first + (statement->kind == SYNTAX_IF);
    while (statement->kind == SYNTAX_IF &&
           (token_is(found->target, "(") || token_is(found->target, "!")))
        found->target++;
    found->name = unused_name(function, "resized");
    return find_sizes(found, item) && token_is(equals, "=") &&
           tokens_spell(found->target, equals - 1, finding->object) &&
           (statement->kind == SYNTAX_IF || found->close + 1 == statement->last);
}

static bool writes_owner(const Regrowth *regrowth, Position before) {
    const Function *function = regrowth->subject.function;
    EACH_ITEM(item, function) {
        if (!item->statement || !item->statement->target.index || item->at > before ||
            subject_tie(&regrowth->subject, item->statement->target))
            continue;
        const Place *place = unit_place(function->unit, item->statement->target);
        if (place->kind != PLACE_LOCAL)
            return true;
    }
    return false;
}

/* The `if (!p) ... return` that follows, when the old block can stay where it is. */
static const Syntax *failure_branch(const Regrowth *regrowth) {
    const Function *function = regrowth->subject.function;
    const Syntax *test = regrowth->statement->next;
    if (regrowth->statement->kind != SYNTAX_SIMPLE || syntax_is_unbraced(regrowth->statement) ||
        !regrowth->subject.is_indirect || test->kind != SYNTAX_IF || test->child->next)
        return NULL;
    const Token *first = test->first + 2, *last = test->first[1].partner - 1;
    const char *spelling = regrowth->subject.spelling;
    if (!tokens_spell(first, last, pool_format(function->pool, "!%s", spelling)) &&
        !tokens_spell(first, last, pool_format(function->pool, "%s==NULL", spelling)))
        return NULL;
    const Syntax *exit = test->child;
    if (exit->kind == SYNTAX_BLOCK)
        for (exit = exit->child; exit->next && exit->next->kind != SYNTAX_CLOSE;)
            exit = exit->next;
    return exit->kind == SYNTAX_RETURN && !writes_owner(regrowth, test->last->at) ? test : NULL;
}

static Draft *start(const Regrowth *regrowth) {
    const Function *function = regrowth->subject.function;
    Draft *draft = draft_new(function);
    draft_declare(draft, function, regrowth->statement,
                  pool_format(function->pool, "void *%s;", regrowth->name));
    return draft;
}

static Draft *keep_old_block(const Regrowth *regrowth, const Syntax *test) {
    const Function *function = regrowth->subject.function;
    const char *spelling = regrowth->subject.spelling;
    Draft *draft = start(regrowth);
    draft_replace(draft, function, regrowth->target, regrowth->call,
                  pool_format(function->pool, "%s = %s", regrowth->name,
                              tokens_text(function->pool, regrowth->call, regrowth->call)));
    draft_replace(draft, function, test->first + 2, test->first[1].partner - 1,
                  pool_format(function->pool,
                              token_is(test->first + 2, "!") ? "!%s%s" : "%s == NULL%s",
                              regrowth->name, regrowth->unless_empty));
    draft_add(draft, function, (Site){.statement = test, .is_after = true}, TURN_STATEMENT, NULL,
              pool_format(function->pool, "%s = %s;", spelling, regrowth->name));
    draft->title = g_strdup_printf("set `%s` only when the call has succeeded", spelling);
    return draft;
}

static Draft *release_old_block(const Regrowth *regrowth, const Releaser *releaser) {
    const Function *function = regrowth->subject.function;
    Pool *pool = function->pool;
    Draft *draft = start(regrowth);
    Site before = {.statement = regrowth->statement};
    const char *condition = pool_format(pool, "%s%s", null_test(function, regrowth->name, true),
                                        regrowth->unless_empty);
    if (!releaser->accepts_null)
        condition = pool_format(pool, "%s && %s", condition,
                                null_test(function, regrowth->subject.spelling, false));
    draft_add(draft, function, before, TURN_STATEMENT, NULL,
              pool_format(pool, "%s = %s;", regrowth->name,
                          tokens_text(pool, regrowth->call, regrowth->close)));
    draft_add(draft, function, before, TURN_STATEMENT, condition,
              pool_format(pool, "%s;", releaser->call));
    draft_replace(draft, function, regrowth->call, regrowth->close, regrowth->name);
    draft->title = g_strdup_printf("call `%s` when the block cannot be resized", releaser->call);
    return draft;
}

void draft_kept_block(const Function *function, const Finding *finding, GPtrArray *drafts) {
    Regrowth regrowth;
    if (!find_regrowth(&regrowth, function, finding))
        return;
    const Syntax *test = failure_branch(&regrowth);
    if (test)
        g_ptr_array_add(drafts, keep_old_block(&regrowth, test));
    regrowth.subject.origin = regrowth.call->at;
    g_autoptr(GArray) releasers = releasers_of(&regrowth.subject, &finding->remedy);
    for (guint i = 0; i < releasers->len; i++) {
        const Releaser *releaser = &g_array_index(releasers, Releaser, i);
        if (releaser->is_shallow && !strchr(releaser->call, ',')) {
            g_ptr_array_add(drafts, release_old_block(&regrowth, releaser));
            return;
        }
    }
}
