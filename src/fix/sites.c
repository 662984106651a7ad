/* Which steps of the IR pass a place in the text?
 *
 * Mostly those that enter a statement's items from outside. A `goto` and a `}` often have no item,
 * so there it is those that leave the statement before, or that leave the `if`'s condition.
 */
#include "fix/function.h"

typedef struct {
    Position first, last;
} Stretch;

static Stretch stretch_of(const Syntax *statement) {
    return (Stretch){statement->first->at, statement->last->at};
}

static bool lies_in(const Function *function, uint32_t item, Stretch stretch) {
    Position at = function->items[item].at;
    return stretch.first <= at && at <= stretch.last;
}

static void add_step(Site *site, uint32_t step) {
    ((uint32_t *)site->steps)[site->step_count++] = step;
}

/* The steps across the border of a stretch, in one direction. */
static Site crossing(const Function *function, Stretch stretch, bool is_inward) {
    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t i = 0; i < function->step_count; i++)
        if (lies_in(function, function->steps[i].from, stretch) != is_inward &&
            lies_in(function, function->steps[i].to, stretch) == is_inward)
            g_array_append_val(steps, i);
    if (!steps->len)
        return (Site){0};
    return (Site){.steps = pool_copy(function->pool, steps->data, steps->len * sizeof(uint32_t)),
                  .step_count = steps->len};
}

static bool has_one_target(const Function *function, Site site) {
    for (uint32_t i = 1; i < site.step_count; i++)
        if (function->steps[site.steps[i]].to != function->steps[site.steps[0]].to)
            return false;
    return site.step_count;
}

static bool has_jump(const Syntax *statement) {
    const Token *first = statement->first, *last = statement->last;
    bool is_loop = statement->kind == SYNTAX_LOOP && !token_is(first, "switch");
    return tokens_mention(first, last, "goto") ||
           (statement->kind != SYNTAX_LOOP && tokens_mention(first, last, "break")) ||
           (!is_loop && tokens_mention(first, last, "continue"));
}

Site site_after(const Function *function, const Syntax *statement) {
    Site site = crossing(function, stretch_of(statement), false);
    if (has_jump(statement) || !has_one_target(function, site))
        return (Site){0};
    site.statement = statement;
    site.is_after = true;
    return site;
}

bool function_is_plain(const Function *function, const Syntax *statement) {
    if (statement->kind != SYNTAX_SIMPLE || !token_is(statement->last, ";"))
        return false;
    EACH_ITEM(item, function)
        if (syntax_holds(statement, item->at) &&
            (item_is_return(item) || (item->statement && item->statement->kind == STATEMENT_LIVE &&
                                      !item->statement->span.in_macro)))
            return false;
    return site_after(function, statement).step_count;
}

/* Where the code that a jump passes over ends. */
static Position end_of_skipped(const Function *function, const Syntax *jump) {
    if (!token_is(jump->first, "goto")) {
        const Syntax *loop = jump;
        while (loop->parent && loop->kind != SYNTAX_LOOP)
            loop = loop->parent;
        return loop->last->at - 1;
    }
    const char *name = tokens_text(function->pool, jump->first + 1, jump->first + 1);
    for (const Token *token = jump->last; token->length; token++)
        if (token_is(token, name) && token_is(token + 1, ":"))
            return token->at;
    return function->syntax.body->last->at;
}

/* `if (x) goto out;` is one branch. Its other arm leads into the code that the jump passes over. */
static Site taking_branch(const Function *function, const Syntax *jump) {
    const Syntax *arm = jump->parent->kind == SYNTAX_BLOCK ? jump->parent : jump;
    const Syntax *choice = arm->parent;
    if (!choice || choice->kind != SYNTAX_IF || arm->previous)
        return (Site){0};
    Site both = crossing(function, (Stretch){choice->first->at, arm->first[-1].at}, false);
    Stretch skipped = {jump->last->at, end_of_skipped(function, jump)};
    Site taken = {.steps = both.steps};
    for (uint32_t i = 0; i < both.step_count; i++)
        if (!lies_in(function, function->steps[both.steps[i]].to, skipped))
            add_step(&taken, both.steps[i]);
    return taken.step_count < both.step_count && has_one_target(function, taken) ? taken
                                                                                 : (Site){0};
}

Site site_before(const Function *function, const Syntax *statement) {
    if (!statement->parent || statement->kind == SYNTAX_LABEL)
        return (Site){0};
    Site site = crossing(function, stretch_of(statement), true);
    bool is_first = !statement->previous || syntax_is_unbraced(statement);
    if (site.step_count && !has_one_target(function, site))
        return (Site){0}; /* there is a label within it */
    if (!site.step_count && statement->kind == SYNTAX_JUMP && is_first)
        site = taking_branch(function, statement);
    else if (!site.step_count && !is_first &&
             (statement->kind == SYNTAX_JUMP || statement->kind == SYNTAX_CLOSE))
        site = site_after(function, statement->previous);
    site.statement = statement;
    site.is_after = false;
    return site;
}

Site site_else(const Function *function, const Syntax *statement) {
    const Syntax *then = statement->child;
    /* An `else` would join an `if` within the body, or push away that of an `if` around it. */
    if (statement->kind != SYNTAX_IF || then->next || syntax_is_unbraced(statement) ||
        (then->kind != SYNTAX_BLOCK && then->kind != SYNTAX_SIMPLE) || has_jump(then))
        return (Site){0};
    Site both = crossing(function, (Stretch){statement->first->at, then->first[-1].at}, false);
    Site site = {statement, true, both.steps, .is_else = true};
    for (uint32_t i = 0; i < both.step_count; i++)
        if (!lies_in(function, function->steps[both.steps[i]].to, stretch_of(then)))
            add_step(&site, both.steps[i]);
    return site.step_count < both.step_count && has_one_target(function, site) ? site : (Site){0};
}

/* Does each path from this item on end within the statement? */
static bool stays_within(const Function *function, const Syntax *statement, uint32_t first) {
    g_autofree bool *is_reached = function_reach(function, &function->items[first], NULL);
    is_reached[first] = true;
    for (uint32_t i = 0; i < function->item_count; i++)
        if (is_reached[i] && !syntax_holds(statement, function->items[i].at))
            return false;
    return true;
}

static const char *spell_test(const Function *function, PlaceId place, const Block *branch,
                              bool holds) {
    static const char *const signs[] = {"==", "!=", "<", "<=", ">", ">="};
    const char *name = function_spelling(function, place);
    if (!name || branch->b.kind != OPERAND_INTEGER)
        return NULL;
    Operator operation = holds ? branch->operation : operator_negated(branch->operation);
    const char *sign = signs[operation - OPERATOR_EQUAL];
    const Type *type = unit_type(function->unit, unit_place(function->unit, place)->type);
    if (type->kind == TYPE_POINTER)
        return branch->b.integer ? NULL : pool_format(function->pool, "%s %s NULL", name, sign);
    /* A cast within the macro could turn the order round. */
    if (type->kind == TYPE_FLOAT ||
        type->is_signed != unit_type(function->unit, branch->a.type)->is_signed)
        return NULL;
    return pool_format(function->pool, "%s %s %" G_GINT64_FORMAT, name, sign, branch->b.integer);
}

Site site_in_macro(const Function *function, const Syntax *statement, const char **condition) {
    Site before = site_before(function, statement);
    if (statement->kind != SYNTAX_SIMPLE || !before.step_count)
        return (Site){0};
    const Item *test = &function->items[function->steps[before.steps[0]].to];
    /* It may first copy its argument into a variable of its own. */
    const Statement *copy = NULL;
    if (test->statement && test->statement->kind == STATEMENT_LIVE && test[1].statement &&
        test[1].statement->kind == STATEMENT_COPY && test[1].statement->a.kind == OPERAND_PLACE) {
        copy = test[1].statement;
        test += 2;
    }
    if (test->statement || test->block->exit != EXIT_BRANCH ||
        test->block->a.kind != OPERAND_PLACE ||
        (copy && copy->target.index != test->block->a.place.index))
        return (Site){0};
    PlaceId tested = copy ? copy->a.place : test->block->a.place;
    for (uint32_t step = test->steps.first; step < test->steps.first + 2; step++)
        if (stays_within(function, statement, function->steps[step].to) &&
            (*condition = spell_test(function, tested, test->block, step == test->steps.first)))
            return (Site){statement, .steps = pool_copy(function->pool, &step, sizeof step),
                          .step_count = 1};
    return (Site){0};
}

Site site_leaving(const Function *function, const Syntax *statement) {
    Site site = {statement, true, POOL_NEW(function->pool, uint32_t, function->step_count), 0,
                 false};
    for (uint32_t i = 0; i < function->step_count; i++) {
        const Item *to = &function->items[function->steps[i].to];
        if (item_is_return(to) && to->at == statement->first->at)
            add_step(&site, i);
    }
    return site;
}
