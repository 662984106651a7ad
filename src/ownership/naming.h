/* What the name of a function suggests that it does. */
#ifndef TENURE_OWNERSHIP_NAMING_H
#define TENURE_OWNERSHIP_NAMING_H

#include "link/program.h"

/* Without the name of its file, which says nothing of what it does: `new` for `menu_copy_new` in
 * menu-copy.c. */
const char *name_within_file(const Entity *function);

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
/* It finds something in a container, and leaves it there. */
bool is_named_like_lookup(const char *name);
/* It takes something out of a container. */
bool is_named_like_removal(const char *name);
/* It makes, copies or extends something in memory, and judges no input. */
bool is_named_like_allocator(const char *name);
/* It sets up or takes a lock, and waits for as long as that takes. */
bool is_named_like_lock(const char *name);

/* Is it the name of a function, or a message, that reports that memory has run out? */
bool is_named_for_no_memory(const char *name);
bool speaks_of_no_memory(const char *text);

#endif
