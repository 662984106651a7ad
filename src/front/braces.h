/* Which part of an object each value of an initialiser list belongs to.
 *
 * libclang gives lists as they were written, so C's rules for designators, the current object and
 * left-out braces are applied here: in `struct { int a[2], b; } s = {1, 2, 3}`, 3 goes to `s.b`.
 */
#ifndef TENURE_FRONT_BRACES_H
#define TENURE_FRONT_BRACES_H

#include "front/syntax.h"

/* A part of the object, linked to the part around it. The whole object has no `outer`. */
typedef struct Part {
    const struct Part *outer;
    TypeId type;
    FieldId field;  /* 0 for an element of an array */
    uint64_t index; /* of the element, or of the field within its record */
    uint64_t last;  /* above `index` for GNU's `[index ... last]` */
} Part;

/* `value` is never a list. It is a string literal when `part` is an array, and NULL when a list
 * starts the part afresh that earlier values may have gone into. */
typedef void PartVisitor(const Part *part, Node *value, void *data);

void visit_parts(Builder *builder, TypeId type, Node *initialiser, PartVisitor *visit, void *data);

#endif
