/* Functions and variables with static storage. Meeting one queues its definition for lowering. */
#ifndef TENURE_FRONT_SYMBOLS_H
#define TENURE_FRONT_SYMBOLS_H

#include "front/builder.h"

SymbolId lower_symbol(Builder *builder, CXCursor declaration);

/* The function with this name at file scope. 0, with `lacks_declaration` set, if there is none. */
SymbolId function_named(Builder *builder, StringId name);
bool is_function_name(Builder *builder, StringId name);

/* A compound literal at file scope. */
SymbolId add_unnamed_symbol(Builder *builder, TypeId type, Span span);

/* A macro's own variable, such as `__UNIQUE_ID_x_12`, loses the number that was pasted on. That is
 * a `__COUNTER__`, with which a header's function would differ from one unit to the next. */
StringId declared_name(Builder *builder, CXCursor declaration);

#endif
