/* Chooses the marks. Whether a release is safe with them is left to the traces that follow. */
#include "fix/marks.h"

#include "fix/drafts.h"
#include "fix/releasing.h"

enum { MOST_CANDIDATES = 16, MOST_MOVES = 3 };

#define HOLDS_GONE (HOLDS(RELEASED) | HOLDS(GIVEN))

static bool is_variable(const Subject *subject) {
    return subject->root.index && g_str_equal(subject->spelling, subject->root_name) &&
           (subject->type->kind == TYPE_POINTER || subject_is_descriptor(subject));
}

static bool can_mark(const Subject *subject, const Syntax *statement) {
    const Function *function = subject->function;
    return statement->kind == SYNTAX_SIMPLE && !statement->first->arm &&
           tokens_mention(statement->first, statement->last, subject->root_name) &&
           function_local(function, subject->root_name, statement->first->at).index ==
               subject->root.index &&
           function_is_plain(function, statement) && can_add_at(statement);
}

static bool is_all_of_guard(const Function *function, const Syntax *statement) {
    const Syntax *body = statement;
    if (!syntax_is_unbraced(statement) && !statement->previous &&
        statement->next->kind == SYNTAX_CLOSE)
        body = statement->parent;
    return body->parent && body->parent->child == body && !body->next &&
           is_guarded_release(function, body->parent);
}

/* The statements that give the object up, and after which the variable is not read. */
static uint32_t find_moves(const Subject *subject, Site *moves) {
    const Function *function = subject->function;
    g_auto(Trace) trace = trace_subject(subject, NULL);
    uint32_t count = 0;
    for (guint i = 1; i < function->syntax.all->len && count < MOST_CANDIDATES; i++) {
        const Syntax *statement = function->syntax.all->pdata[i];
        if (!can_mark(subject, statement) || is_all_of_guard(function, statement))
            continue;
        Subject marked = *subject;
        marked.moves = &moves[count];
        marked.move_count = 1;
        moves[count] = site_after(function, statement);
        uint32_t holds = trace_at(&trace, moves[count]).holds;
        count += holds & HOLDS_GONE && !(holds & HOLDS_OBJECT) && trial_is_safe(&marked, NULL);
    }
    return count;
}

/* Does no path come to a loss with one of these holds? */
static bool losses_lack(const Subject *subject, const Finding *finding, uint32_t holds) {
    g_auto(Trace) trace = trace_subject(subject, NULL);
    for (uint32_t i = 0; i < finding_exit_count(finding); i++) {
        Position loss = position_in(subject->function, finding_exit_at(finding, i)->where);
        if (trace_reaching(&trace, subject->function, loss).holds & holds)
            return false;
    }
    return !trace.is_unsafe;
}

bool mark_moves(Draft *draft, Subject *subject, const Finding *finding) {
    const Function *function = subject->function;
    if (!is_variable(subject))
        return false;
    Site *moves = POOL_NEW(function->pool, Site, MOST_CANDIDATES);
    subject->move_count = find_moves(subject, moves);
    subject->moves = moves;
    if (!subject->move_count || !losses_lack(subject, finding, HOLDS_GONE))
        return false;
    for (uint32_t i = subject->move_count; i--;) {
        Site left_out = moves[i];
        moves[i] = moves[--subject->move_count];
        if (!losses_lack(subject, finding, HOLDS_GONE))
            moves[subject->move_count++] = left_out;
    }
    for (uint32_t i = 0; i < subject->move_count; i++)
        draft_add(draft, function, moves[i], TURN_STATEMENT, NULL, subject_clearing(subject));
    return subject->move_count && subject->move_count <= MOST_MOVES;
}

const char *mark_origin(Draft *draft, Subject *subject, const Finding *finding) {
    const Function *function = subject->function;
    const Syntax *origin = syntax_at(&function->syntax, subject->origin);
    if (!is_variable(subject) || !origin || !can_mark(subject, origin))
        return NULL;
    subject->flagged = site_after(function, origin);
    /* An object from elsewhere would still be lost, and the flag could hide that from the check. */
    Subject others = *subject;
    others.follows_unflagged = true;
    if (function->flow.is_addressed[subject->root.index] ||
        !losses_lack(&others, finding, HOLDS_OBJECT))
        return NULL;
    const char *flag =
        unused_name(function, pool_format(function->pool, "owns_%s", subject->spelling));
    const Syntax *end = syntax_at(&function->syntax, function->syntax.body->last->at);
    draft_declare(draft, function, end, pool_format(function->pool, "int %s = 0;", flag));
    draft_add(draft, function, subject->flagged, TURN_STATEMENT, NULL,
              pool_format(function->pool, "%s = 1;", flag));
    return flag;
}
