/* Changes to the text of one function, written as the code around them is.
 *
 * Braces are changes of their own, and equal changes are made once. So two patches that each add a
 * statement to one unbraced `if` can be applied together.
 */
#ifndef TENURE_FIX_PATCH_H
#define TENURE_FIX_PATCH_H

#include "fix/subject.h"

/* The order of what is inserted at one offset. */
typedef enum {
    TURN_OPEN,
    TURN_DECLARATION,
    TURN_STATEMENT,
    TURN_EXIT,
    TURN_CLOSE,
    TURN_ELSE,
} Turn;

typedef struct {
    size_t start, end; /* bytes of the file */
    Turn turn;
    char *text; /* with the file's own line ends */
} Change;

typedef struct {
    char *file;
    uint32_t first_line, last_line; /* of the function */
    GArray *changes;                /* of Change */
    char *title;                    /* what it does, as a help line */
    /* It releases the object before the place of the fault, where other paths pass too. */
    bool is_early;
} Draft;

Draft *draft_new(const Function *function);
void draft_free(Draft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Draft, draft_free)

/* Can statements be added beside this one? */
bool can_add_at(const Syntax *statement);

/* `condition` may be NULL. */
void draft_add(Draft *draft, const Function *function, Site site, Turn turn, const char *condition,
               const char *code);

/* Declares a variable for the use of this statement, where C89 allows that too. */
void draft_declare(Draft *draft, const Function *function, const Syntax *user, const char *code);

void draft_replace(Draft *draft, const Function *function, const Token *first, const Token *last,
                   const char *text);
void draft_append(Draft *draft, const Function *function, const Token *token, const char *text);

/* The statement must have a block around it. */
void draft_remove(Draft *draft, const Function *function, const Syntax *statement);

/* A name like `wish` that the function's text does not have. */
const char *unused_name(const Function *function, const char *wish);

/* What a declaration has before the `*`, as the function writes it for a variable; or NULL. */
const char *written_type(const Function *function, const Type *target);

/* `p` or `p != NULL`, and `!p` or `p == NULL`, as the function has them. */
const char *null_test(const Function *function, const char *pointer, bool is_null);

/* That the subject holds something: a test for NULL, or `fd >= 0`. */
const char *presence_test(const Subject *subject);

/* Either may be NULL, for a test that always holds. */
const char *both_tests(const Function *function, const char *first, const char *second);

bool is_declaration(const Function *function, const Syntax *statement);

/* Adds changes to a sorted list, which borrows their texts: all, or none when one overlaps. */
bool changes_merge(GArray *changes, const GArray *more);

GBytes *changes_apply(const GArray *changes, Text text);

/* The offset in the old text of one in the new. `is_added`: a change put it there. */
size_t changes_undo(const GArray *changes, size_t offset, bool *is_added);

#endif
