/* Types and fields. Types of equal shape and annotations have equal ids. */
#ifndef TENURE_FRONT_TYPES_H
#define TENURE_FRONT_TYPES_H

#include "front/builder.h"

GArray *types_new_notes(void);

TypeId lower_type(Builder *builder, CXType type);
TypeId pointer_to(Builder *builder, TypeId target);
TypeId int_type(Builder *builder);
/* An array or function as a pointer; any other type as it is. */
TypeId decayed(Builder *builder, TypeId type);
/* Without `const` at the top. */
TypeId unqualified(Builder *builder, TypeId type);

/* Whether there is an annotation at any level. */
bool type_is_tagged(const Builder *builder, TypeId type);
/* `type`, with the annotations that `other` has at the same levels. */
TypeId with_tags_of(Builder *builder, TypeId type, TypeId other);
/* A function type of its own for one symbol, whose parameters can then be given names. */
TypeId copy_function_type(Builder *builder, TypeId type);

/* Lists the fields of a record, and of the records that it or an array holds by value. */
void list_members(Builder *builder, TypeId type);
FieldId lower_field(Builder *builder, CXCursor field);
/* The unnamed field whose type is this anonymous struct or union, if it is one. */
FieldId anonymous_holder(const Builder *builder, TypeId record);

#endif
