/* What a compiler brings to every file without being told: its version, standard, target and
 * headers. It is learnt from the installation's folders, else from the name. Nothing is run. */
#ifndef TENURE_PROJECT_COMPILER_H
#define TENURE_PROJECT_COMPILER_H

#include <glib.h>
#include <stdbool.h>

typedef enum {
    FAMILY_GCC,
    FAMILY_CLANG,
    FAMILY_INTEL,
    FAMILY_MICROSOFT, /* cl, and the drivers that take its options */
} Family;

typedef struct {
    Family family;
    GPtrArray *defaults; /* flags for clang, which go before the command's own */
    GPtrArray *headers;  /* those that name its folders, and that `-nostdinc` takes away */
    char *assumption;    /* what could not be learnt, as a remark for the user; or NULL */
} Compiler;

/* The compilers that have been looked at. */
GHashTable *compilers_new(void);

/* NULL when the word is not the name of a compiler. A relative path starts at `folder`. */
const Compiler *compiler_named(GHashTable *compilers, const char *word, const char *folder);

#endif
