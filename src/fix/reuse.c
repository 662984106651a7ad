/* Mends a use or a release of what has been released: by dropping the second release, or by
 * moving the first. */
#include "fix/drafts.h"
#include "fix/hazards.h"
#include "fix/releasers.h"

enum { MOST_WAYS_OUT = 4 };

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
    return !syntax_is_unbraced(release->whole);
}

void draft_removal(const Function *function, const Finding *finding, GPtrArray *drafts) {
    Release second;
    if (finding->other_exit_count || !find_release(&second, function, finding->where) ||
        subject_is_hidden(&second.subject, 0) || subject_is_reopened_by_callee(&second.subject))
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

/* Its other arguments must mean there what they do now. */
static bool has_one_variable(const Function *function, const Release *release) {
    const Statement *call = function_first(function, release->call, STATEMENT_CALL);
    uint32_t count = 0;
    for (uint32_t i = 0; i < call->arguments.count; i++)
        count += call_argument(function->unit, call, i).kind == OPERAND_PLACE;
    return count == 1 && !function_first(function, release->call, STATEMENT_COPY);
}

/* A `break` or `continue` may belong to a loop that lies below the release. */
static bool leaves_block(const Syntax *statement, const Syntax *block) {
    if (statement->kind != SYNTAX_JUMP || token_is(statement->first, "goto"))
        return statement->kind == SYNTAX_RETURN || statement->kind == SYNTAX_JUMP;
    for (const Syntax *outer = statement->parent; outer != block; outer = outer->parent)
        if (outer->kind == SYNTAX_LOOP &&
            (token_is(statement->first, "break") || !token_is(outer->first, "switch")))
            return false;
    return true;
}

static Site site_of_exit(const Release *release, const Syntax *exit) {
    bool uses = tokens_mention(exit->first, exit->last, release->subject.root_name);
    return exit->kind == SYNTAX_RETURN && (uses || exit->parent == release->whole->parent)
               ? site_leaving(release->subject.function, exit)
               : site_before(release->subject.function, exit);
}

/* The ways out of the text from the release to the end of `user`; 0 when there are too many. */
static uint32_t find_ways_out(const Release *release, const Syntax *user, Site *sites) {
    const Function *function = release->subject.function;
    uint32_t count = 0;
    for (guint i = 0; i < function->syntax.all->len; i++) {
        const Syntax *statement = function->syntax.all->pdata[i];
        if (statement->first <= release->whole->last || statement->last > user->last ||
            !leaves_block(statement, user->parent))
            continue;
        if (count == MOST_WAYS_OUT - 1)
            return 0;
        sites[count++] = site_of_exit(release, statement);
    }
    if (user->kind == SYNTAX_RETURN)
        return count;
    Site after = site_after(function, user);
    sites[count] = after.step_count || user->next->first->follows_directive
                       ? after
                       : site_before(function, user->next);
    return count + 1;
}

static bool can_move_to(const Release *release, const Site *sites, uint32_t count) {
    Trial trial = {.sites = sites, .site_count = count, .put_off = release->call};
    g_auto(Trace) trace = trace_subject(&release->subject, &trial);
    for (uint32_t i = 0; i < count; i++)
        if ((trace_at(&trace, sites[i]).holds & ~HOLDS(EMPTY)) != HOLDS(DUE) ||
            !can_add_at(sites[i].statement))
            return false;
    return count;
}

static Draft *move_release(const Release *release, const Site *sites, uint32_t count) {
    const Function *function = release->subject.function;
    const Syntax *whole = release->whole;
    const char *condition = whole == release->call ? NULL
                                                   : tokens_text(function->pool, whole->first + 2,
                                                                 whole->first[1].partner - 1);
    const char *code = pool_format(function->pool, "%s;", release->text);
    g_autoptr(Draft) draft = draft_new(function);
    draft_remove(draft, function, whole);
    for (const Site *site = sites; site < sites + count; site++) {
        if (site->statement->kind != SYNTAX_RETURN || !site->is_after)
            draft_add(draft, function, *site, TURN_STATEMENT, condition, code);
        else if (!release_after_value(draft, function, site->statement, NULL, condition, code))
            return NULL;
    }
    draft->title = g_strdup_printf("move `%s` below the last use", release->text);
    return g_steal_pointer(&draft);
}

void draft_later_release(const Function *function, const Finding *finding, GPtrArray *drafts) {
    Release release;
    if (!find_release(&release, function, finding->origin) ||
        !has_one_variable(function, &release) ||
        subject_is_hidden_after(&release.subject, release.whole))
        return;
    const Syntax *whole = release.whole;
    for (const Syntax *user = whole->next; user->kind != SYNTAX_LABEL && user->kind != SYNTAX_CLOSE;
         user = user->next) {
        if (user->last->at < location_position(finding->where) ||
            user->last->arm != whole->first->arm || user->kind == SYNTAX_JUMP)
            continue;
        Site sites[MOST_WAYS_OUT];
        uint32_t count = find_ways_out(&release, user, sites);
        if (!can_move_to(&release, sites, count))
            continue;
        Draft *draft = move_release(&release, sites, count);
        if (draft)
            g_ptr_array_add(drafts, draft);
        return;
    }
}
