/* What the attributes of one declaration say, inherited ones included. */
#ifndef TENURE_FRONT_ATTRIBUTES_H
#define TENURE_FRONT_ATTRIBUTES_H

#include "front/builder.h"

/* clang refuses gcc's `__malloc__(releaser)`, so a macro turns it into this annotation. */
#define RELEASER_ANNOTATION "released by "

typedef struct {
    StringId annotations, releaser, cleanup;
    bool is_noreturn, returns_twice, is_weak, is_pure, takes_format;
} Attributes;

Attributes attributes_of(Builder *builder, CXCursor declaration);

#endif
