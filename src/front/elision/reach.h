/* Which parts of its headers a source may use: those that its words name, and theirs in turn.
 *
 * It is a guess, made without preprocessing. A name that `##` puts together may escape it.
 */
#ifndef TENURE_FRONT_ELISION_REACH_H
#define TENURE_FRONT_ELISION_REACH_H

#include "front/elision/outline.h"
#include "project/job/source.h"

typedef struct Definition Definition;

/* Guesses for this source, whose text ends with a NUL. False if its headers have too few inline
 * functions for that to pay. */
bool reach_guess(const Source *source, const char *text);

/* Calls `visit` for each optional body that the last guess did not reach, if this is the text of
 * one of the headers that it looked at. */
void reach_each_unused(const char *text, size_t size,
                       void (*visit)(Definition *definition, Extent body, void *data), void *data);

/* Mends the last guess, and those for later sources. */
void reach_add(Definition *definition);

#endif
