/* Mends a use or a release of what has been released: by dropping the second release, or by
 * moving the first. */
#include "fix/drafts.h"
#include "fix/hazards.h"
#include "fix/releasers.h"

/* A statement that releases one place, and does nothing else. */
typedef struct {
    Subject subject;
    const Syntax *call;
    const Syntax *whole; /* with the `if (p)` around it */
    const char *text;
} Release;

static bool only_tests(const Function *function, const Syntax *choice, PlaceId place) {
    const Item *test = NULL;
    EACH_ITEM(item, function) {
        if (item->at < choice->first->at || item->at >= choice->child->first->at)
            continue;
        if (test || item->statement || item->block->a.kind != OPERAND_PLACE ||
            item->block->a.place.index != place.index || item->block->b.kind != OPERAND_INTEGER)
            return false;
        test = item;
    }
    return test;
}

static bool find_release(Release *release, const Function *function, Location where) {
    const Syntax *statement = syntax_at(&function->syntax, position_in(function, where));
    const Statement *call = statement ? function_first(function, statement, STATEMENT_CALL) : NULL;
    int index = call && function_is_plain(function, statement) && !call->target.index
                    ? released_argument(function, call)
                    : -1;
    if (index < 0)
        return false;
    PlaceId place = argument_place(function, call, index);
    if (!subject_find(&release->subject, function, function_spelling(function, place),
                      statement->first->at))
        return false;
    release->subject.releaser = call_identity(function, call);
    release->subject.is_shallow = is_shallow_release(function, call, index);
    release->call = release->whole = statement;
    release->text = tokens_text(function->pool, statement->first, statement->last - 1);
    const Syntax *parent = statement->parent;
    if (parent->kind == SYNTAX_IF && !parent->child->next && only_tests(function, parent, place))
        release->whole = parent;
    return !syntax_is_unbraced(release->whole) && !subject_is_hidden(&release->subject, 0);
}

void draft_removal(const Function *function, const Finding *finding, GPtrArray *drafts) {
    Release second;
    if (finding->other_exit_count || !find_release(&second, function, finding->where))
        return;
    g_auto(Trace) trace = trace_subject(&second.subject, NULL);
    if ((trace_at(&trace, site_before(function, second.call)).holds & ~HOLDS(EMPTY)) !=
            HOLDS(RELEASED) ||
        function_first(function, second.call, STATEMENT_COPY))
        return;
    Draft *draft = draft_new(function);
    draft_remove(draft, function, second.whole);
    draft->title = g_strdup_printf("remove the second `%s`", second.text);
    g_ptr_array_add(drafts, draft);
}

static bool can_move_to(const Release *release, Site site) {
    Trial trial = {&site, 1, false, release->call};
    g_auto(Trace) trace = trace_subject(&release->subject, &trial);
    return (trace_at(&trace, site).holds & ~HOLDS(EMPTY)) == HOLDS(DUE);
}

/* Its other arguments must mean there what they do now. */
static bool has_one_argument(const Function *function, const Release *release) {
    return function_first(function, release->call, STATEMENT_CALL)->arguments.count == 1 &&
           !function_first(function, release->call, STATEMENT_COPY);
}

void draft_later_release(const Function *function, const Finding *finding, GPtrArray *drafts) {
    Release release;
    if (!find_release(&release, function, finding->origin) || !has_one_argument(function, &release))
        return;
    const Syntax *whole = release.whole;
    const char *condition = whole == release.call ? NULL
                                                  : tokens_text(function->pool, whole->first + 2,
                                                                whole->first[1].partner - 1);
    const char *code = pool_format(function->pool, "%s;", release.text);
    for (const Syntax *user = whole->next; user->kind != SYNTAX_LABEL && user->kind != SYNTAX_CLOSE;
         user = user->next) {
        bool is_return = user->kind == SYNTAX_RETURN;
        Site site = is_return ? site_leaving(function, user) : site_after(function, user);
        if (user->last->at < location_position(finding->where) ||
            user->last->arm != whole->first->arm || !can_move_to(&release, site))
            continue;
        g_autoptr(Draft) draft = draft_new(function);
        draft_remove(draft, function, whole);
        if (!is_return)
            draft_add(draft, function, site, TURN_STATEMENT, condition, code);
        else if (!release_after_value(draft, function, user, NULL, condition, code))
            return;
        draft->title = g_strdup_printf("move `%s` below the last use", release.text);
        g_ptr_array_add(drafts, g_steal_pointer(&draft));
        return;
    }
}
