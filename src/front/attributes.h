/* What the attributes of one declaration say, inherited ones included. */
#ifndef TENURE_FRONT_ATTRIBUTES_H
#define TENURE_FRONT_ATTRIBUTES_H

#include "front/builder.h"

typedef struct {
    StringId annotations, cleanup;
    bool is_noreturn, returns_twice, is_weak, is_pure, takes_format, fails_the_build;
} Attributes;

Attributes attributes_of(Builder *builder, CXCursor declaration);

/* The same for a function, whose `allocation` gains what this declaration says. */
Attributes function_attributes(Builder *builder, CXCursor declaration, Allocation *allocation);

#endif
