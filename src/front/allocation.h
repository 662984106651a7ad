/* Reads the attributes that say what a function allocates and releases. */
#ifndef TENURE_FRONT_ALLOCATION_H
#define TENURE_FRONT_ALLOCATION_H

#include "front/builder.h"

/* clang refuses gcc's `__malloc__(releaser)`, so a macro turns it into this annotation. */
#define RELEASER_ANNOTATION "released by "

/* `arguments` is what stands between the brackets of `malloc(releaser, 2)`. */
void allocation_add_releaser(Builder *builder, Allocation *allocation, const char *arguments);

/* From a declaration as clang prints it. */
void allocation_add_ownership(Builder *builder, Allocation *allocation, const char *printed);

/* No macro can stand in for `malloc(releaser)` without underscores, and clang drops it. This finds
 * it in the text, by the error that it left. */
void allocation_add_refused(Builder *builder, Allocation *allocation, CXCursor function);

#endif
