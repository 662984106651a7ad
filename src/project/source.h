/* One file to compile, and how. Both tenure and its worker use this. */
#ifndef TENURE_PROJECT_SOURCE_H
#define TENURE_PROJECT_SOURCE_H

#include <glib.h>

typedef struct {
    char *path;   /* absolute */
    char *folder; /* where the compiler ran */
    char **flags; /* for clang: only those that change what the text means (see flags.h) */
} Source;

#define SOURCE_TYPE "(ayayaay)"

/* A floating value. */
GVariant *source_pack(const Source *source);
Source *source_unpack(GVariant *packed);

Source *source_copy(const Source *source);
void source_free(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

#endif
