/* Where a place stands among the statements of its file, as far as the text alone tells.
 *
 *     n = read(fd, buffer, size);      <- after
 *     if (n < 0) {                     <- guard
 *         perror("read");
 *         return -1;                   <- the place
 *
 * This tells one `return -1;` from another when lines have moved. White space, comments and
 * optional braces change nothing. Braces that macros or `#if` leave unbalanced make it less
 * telling, no more.
 */
#ifndef TENURE_REPORT_OUTLINE_H
#define TENURE_REPORT_OUTLINE_H

#include <glib.h>
#include <tenure/annotations.h>

typedef struct {
    const char *start; /* NULL when there is no such file or line */
    size_t length;
} Text;

typedef struct Outline Outline;

/* A NUL follows the text, which must outlive the outline. */
Outline *tn_own outline_new(Text text);
void outline_free(Outline *tn_own outline);

typedef struct {
    Text guard;    /* the innermost `if`, loop or `case`; empty at the top of a function */
    Text after;    /* the statement before the guard, or without one before the place */
    Text function; /* the whole body */
} Surroundings;

/* `place` points into the text. */
Surroundings outline_find(const Outline *outline, const char *place);

/* The first `most` bytes of code, without comments and white space. */
char *tn_own outline_squeeze(Text code, size_t most);

#endif
