/* What the name of a function suggests that it does. */
#ifndef TENURE_OWNERSHIP_NAMING_H
#define TENURE_OWNERSHIP_NAMING_H

#include <stdbool.h>

/* Has it a word such as "free" or "destroy" in it? */
bool is_named_like_destructor(const char *name);
/* The same, or a weaker one such as "close". */
bool is_named_like_release(const char *name);

/* After such a function the record is not used, or not before it is initialised again. */
bool is_named_like_finaliser(const char *name);
bool is_named_like_initialiser(const char *name);
/* It tends to be given a record that is still empty. */
bool is_named_like_builder(const char *name);
bool is_named_like_setter(const char *name);

/* Is it the name of a function, or a message, that reports that memory has run out? */
bool is_named_for_no_memory(const char *name);
bool speaks_of_no_memory(const char *text);

#endif
