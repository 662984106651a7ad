/* Makes clang read what gcc reads. */
#ifndef TENURE_FRONT_GCC_H
#define TENURE_FRONT_GCC_H

#include <clang-c/Index.h>
#include <glib.h>
#include <stdbool.h>

/* The text that the flags below have read first. */
struct CXUnsavedFile gcc_prelude(void);

/* Adds flags, each allocated. */
void gcc_add_flags(GPtrArray *flags, const char *version);

/* Whether the flag puts the folder of gcc's own headers on the include path. */
bool gcc_names_own_headers(const char *flag);

/* gcc's <stdatomic.h> and its like call builtins that clang lacks. So a header in gcc's own folder
 * is to be taken as absent when clang has one of that name. */
bool gcc_header_is_replaced(const char *path);

#endif
