/* From a syntax tree to its unit. */
#ifndef TENURE_FRONT_LOWER_H
#define TENURE_FRONT_LOWER_H

#include <clang-c/Index.h>
#include <glib.h>
#include <stdbool.h>

#include "project/source.h"

/* The packed unit. `lacks_declaration` tells that a function named by an attribute was not among
 * the declarations that libclang lists. */
GBytes *lower_unit(CXTranslationUnit tu, const Source *source, bool has_substitutes,
                   bool *lacks_declaration);

/* Whether the unit would have anything in it. */
bool defines_anything(CXTranslationUnit tu, const Source *source);

#endif
