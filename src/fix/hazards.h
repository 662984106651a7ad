/* What a function's text says against a change, though a trace of its IR finds no harm. */
#ifndef TENURE_FIX_HAZARDS_H
#define TENURE_FIX_HAZARDS_H

#include "fix/subject.h"

/* Does text that the IR lacks name it? Another configuration may then do anything with it. Text
 * between the origin and the release does not count if it only prints, or reaches other data. */
bool subject_is_hidden(const Subject *subject, Position release);

/* The same, of text that could run before a `return`. */
bool subject_is_hidden_before(const Subject *subject, const Syntax *exit);

/* The same, of the rest of a statement's block. */
bool subject_is_hidden_after(const Subject *subject, const Syntax *start);

bool subject_is_set_between(const Subject *subject, Position a, Position b);

/* After `assert(!p)` the author holds that there is nothing to release. */
bool subject_is_asserted_empty(const Subject *subject, Position site);

/* After `if (is_own) free(p);` the author holds that what is left is not to be released. */
bool subject_is_spared(const Subject *subject, Position site);

/* A release that someone has turned into a comment has done harm before. */
bool is_commented_out(const Function *function, const char *call);

/* A callee that closes the descriptor and opens another leaves that one under the same number. */
bool subject_is_reopened_by_callee(const Subject *subject);

/* Python's objects may be touched only under its lock. */
bool drops_interpreter_lock(const Syntax *statement);
bool lacks_interpreter_lock(Site site);

#endif
