/* The options of cl and clang-cl, as gcc would spell them. */
#ifndef TENURE_PROJECT_MICROSOFT_H
#define TENURE_PROJECT_MICROSOFT_H

#include <glib.h>

/* A list of words that ends with NULL. What had to be assumed is added to `remarks`. */
GPtrArray *microsoft_translate(char *const *words, GPtrArray *remarks);

#endif
