/* The patches that may end a fault, one function for each kind of remedy.
 *
 * Each adds its drafts to the list, the best first, and only those that a trace shows to do no
 * harm. Whether they end the fault is left to the check that follows.
 */
#ifndef TENURE_FIX_DRAFTS_H
#define TENURE_FIX_DRAFTS_H

#include "fix/patch.h"
#include "fix/trace.h"
#include "report/report.h"

void draft_releases(const Function *function, const Finding *finding, GPtrArray *drafts);
void draft_unnamed(const Function *function, const Finding *finding, GPtrArray *drafts);
void draft_kept_block(const Function *function, const Finding *finding, GPtrArray *drafts);
void draft_renewal(const Function *function, const Finding *finding, GPtrArray *drafts);
void draft_clearing(const Function *function, const Finding *finding, GPtrArray *drafts);
void draft_removal(const Function *function, const Finding *finding, GPtrArray *drafts);
void draft_later_release(const Function *function, const Finding *finding, GPtrArray *drafts);

/* Turns a `return` into a jump to the clean-up that releases the subject. Returns the label, or
 * NULL. */
const char *jump_to_cleanup(Draft *draft, const Subject *subject, const Syntax *exit);

bool returns_constant(const Function *function, const Syntax *exit);

typedef struct {
    const Token *first, *last;
    const char *text;
} Substitution;

/* Turns `return f(p);` into an assignment, the code, and a `return`. `condition` may be NULL, and
 * so may `change`, which is made to the value. */
bool release_after_value(Draft *draft, const Function *function, const Syntax *exit,
                         const Substitution *change, const char *condition, const char *code);

/* Declares a variable by the words and stars before the function's name. NULL unless they are
 * plainly its result's type. */
char *declaration_of_result(const Function *function, const char *name);

/* 0 when it lies in another function. */
static inline Position position_in(const Function *function, Location where) {
    bool is_here = where.file && g_str_equal(where.file, function->file);
    return is_here ? location_position(where) : 0;
}

/* A comment may have answered an exit that a finding leaves out. */
static inline bool has_answered_exit(const Function *function) {
    const Syntax *body = function->syntax.body;
    return g_strstr_len(body->first->text, body->last->text - body->first->text, "tenure-ignore");
}

static inline bool lists_exit(const Function *function, const Finding *finding, Position at) {
    for (uint32_t i = 0; i < finding_exit_count(finding); i++)
        if (position_in(function, finding_exit_at(finding, i)->where) == at)
            return true;
    return false;
}

#endif
