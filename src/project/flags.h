/* From a compiler's command line to flags that are safe to give to libclang.
 *
 * Only flags that change what the source text means get through. The rest could write files (-MD),
 * run code (-fplugin) or be unknown to clang.
 */
#ifndef TENURE_PROJECT_FLAGS_H
#define TENURE_PROJECT_FLAGS_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    GPtrArray *kept;    /* of strings; paths in them are absolute */
    const char *folder; /* where relative paths start */
    char *language;     /* what `-x` named, or NULL */
    bool keeps_code_flags;
} Flags;

/* Adds flags as a user gives them. It fails only for a response file that cannot be read. */
bool flags_add(Flags *flags, const char *const *words, GError **error);

/* The same for a whole command, which starts with the compiler and any wrappers. */
bool flags_add_command(Flags *flags, const char *const *words, GError **error);

void flags_clear(Flags *flags);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, flags_clear)

#endif
