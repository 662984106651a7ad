/* From a compiler's command line to flags that are safe to give to libclang.
 *
 * Only flags that change what the source text means get through. The rest could write files (-MD),
 * run code (-fplugin) or be unknown to clang.
 */
#ifndef TENURE_PROJECT_FLAGS_H
#define TENURE_PROJECT_FLAGS_H

#include "project/compiler.h"

typedef struct {
    GPtrArray *kept;    /* of strings; paths in them are absolute */
    GPtrArray *remarks; /* of strings: what was assumed, and what was dropped though it matters */
    const char *folder; /* where relative paths start */
    char *language;     /* what `-x` named, or NULL */
    bool keeps_code_flags;
    const Compiler *compiler; /* or NULL */
    GHashTable *precompiled;  /* the header that each precompiled one is made from; or NULL */
} Flags;

Flags flags_new(const char *folder, bool keeps_code_flags);

/* Adds the flags, after those that the compiler implies. It fails only for a response file that
 * cannot be read. */
bool flags_add(Flags *flags, const char *const *words, GError **error);

/* Whether the next word of the command line belongs to this flag. */
bool flag_takes_next(const char *flag);

/* Whether a kept flag only makes clang stand in for another compiler, which would refuse it. */
bool flag_is_clangs(const char *flag);

void flags_clear(Flags *flags);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, flags_clear)

#endif
