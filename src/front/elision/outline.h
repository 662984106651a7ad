/* What a header defines, as far as its text shows: every branch of an `#if` counts.
 *
 * It may be wrong about what uses what, which only costs time. It is sure of one thing: the text
 * that it calls an optional body lies between the braces of a `static inline` function, and has no
 * directive in it, nor what looks like a declaration for others to see.
 */
#ifndef TENURE_FRONT_ELISION_OUTLINE_H
#define TENURE_FRONT_ELISION_OUTLINE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint32_t start, end; /* offsets in the header */
} Extent;

typedef enum {
    PART_NAMED,         /* of a macro or an inline function, and so idle unless that is named */
    PART_OPTIONAL_BODY, /* the same, and nothing else depends on its being there */
    PART_ALWAYS,        /* an initialiser, a macro call at file scope, any other function's body */
} PartKind;

enum { MOST_PART_NAMES = 4 };

typedef struct {
    PartKind kind;
    Extent text;
    /* Attributes look like a function's name, so it may have several. Unused ones are empty. */
    Extent names[MOST_PART_NAMES];
    Extent stem; /* a macro's first word before a `##`, or empty */
} Part;

/* Of Part. The text ends with a NUL. */
GArray *outline_of(const char *text);

#endif
