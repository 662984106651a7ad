/* From a syntax tree to its unit. */
#ifndef TENURE_FRONT_LOWER_H
#define TENURE_FRONT_LOWER_H

#include <clang-c/Index.h>
#include <glib.h>
#include <stdbool.h>

#include "project/job/source.h"

/* What a shortcut in parsing has kept from a unit. */
typedef struct {
    bool declaration; /* a function named by an attribute is not among those that libclang lists */
    bool body;        /* see front/elision.h */
} Lacks;

/* The packed unit. */
GBytes *lower_unit(CXTranslationUnit tu, const Source *source, bool has_substitutes, Lacks *lacks);

/* Whether the unit would have anything in it. */
bool defines_anything(CXTranslationUnit tu, const Source *source);

#endif
