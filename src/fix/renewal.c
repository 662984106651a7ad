/* Mends `p = join(p, more);`, where the old object is needed to make the new one: the result waits
 * in a variable until the old one is released. */
#include "fix/drafts.h"
#include "fix/hazards.h"
#include "fix/premises.h"
#include "fix/releasers.h"

/* The one store to the subject within a statement, or NULL. */
static const Statement *only_store(const Subject *subject, const Syntax *statement) {
    const Statement *found = NULL;
    EACH_ITEM(item, subject->function) {
        if (!item->statement || !syntax_holds(statement, item->at) ||
            !subject_tie(subject, item->statement->target))
            continue;
        if (found || subject_tie(subject, item->statement->target) != TIE_SELF)
            return NULL;
        found = item->statement;
    }
    return found;
}

/* The `=` of a statement that sets the subject from itself, or NULL. */
static const Token *find_renewal(const Subject *subject, const Syntax *statement) {
    const Token *equals = statement->first;
    while (equals < statement->last && !token_is(equals, "="))
        equals++;
    return function_is_plain(subject->function, statement) && can_add_at(statement) &&
                   tokens_spell(statement->first, equals - 1, subject->spelling) &&
                   tokens_mention(equals, statement->last, subject->root_name) &&
                   tokens_argument_end(equals, statement->last) == statement->last
               ? equals
               : NULL;
}

static Draft *renew(const Subject *subject, const Syntax *statement, const Token *equals,
                    const Releaser *releaser) {
    const Function *function = subject->function;
    Pool *pool = function->pool;
    const char *name = unused_name(function, "renewed");
    const char *type = written_type(function, pointee(function->unit, subject->type)) ?: "void";
    Site after = {.statement = statement, .is_after = true};
    Draft *draft = draft_new(function);
    draft_declare(draft, function, statement, pool_format(pool, "%s *%s;", type, name));
    draft_replace(draft, function, statement->first, equals - 1, name);
    draft_add(draft, function, after, TURN_STATEMENT,
              releaser->accepts_null ? NULL : presence_test(subject),
              pool_format(pool, "%s;", releaser->call));
    draft_add(draft, function, after, TURN_EXIT, NULL,
              pool_format(pool, "%s = %s;", subject->spelling, name));
    draft->title = g_strdup_printf("call `%s` once the new value is made", releaser->call);
    return draft;
}

void draft_renewal(const Function *function, const Finding *finding, GPtrArray *drafts) {
    Position where = position_in(function, finding->where);
    const Syntax *statement = syntax_at(&function->syntax, where);
    Subject subject;
    if (!statement || finding->other_exit_count ||
        !subject_of_leak(&subject, function, finding, finding->object) ||
        subject.type_unit != function->unit)
        return;
    const Type *target = pointee(function->unit, subject.type);
    const Token *equals = find_renewal(&subject, statement);
    Trial trial = {.renewal = only_store(&subject, statement)};
    if (!target || target->is_const || !equals || !trial.renewal)
        return;
    g_autoptr(GArray) releasers = releasers_of(&subject, &finding->remedy);
    const Releaser *releaser = plain_releaser_of(releasers, &subject);
    if (!releaser)
        return;
    subject_set_releaser(&subject, releaser);
    if (!subject_is_hidden(&subject, where) && trial_is_safe(&subject, &trial))
        g_ptr_array_add(drafts, renew(&subject, statement, equals, releaser));
}
