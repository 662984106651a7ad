/* One file to compile, and how. Both tenure and its worker use this. */
#ifndef TENURE_PROJECT_JOB_SOURCE_H
#define TENURE_PROJECT_JOB_SOURCE_H

#include <glib.h>
#include <stdbool.h>
#include <tenure/annotations.h>

typedef struct {
    char *path;   /* absolute */
    char *folder; /* where the compiler ran */
    char **flags; /* for clang: only those that change what the text means (see flags.h) */
} Source;

/* Two flags are tenure's own. The worker takes them out. */
#define FLAG_AS_GCC "--as-gcc=" /* a version: read the text as that gcc does */
#define FLAG_WHOLE_HEADER                                                                          \
    "--whole-header=" /* a path: lower its unused functions too; comes last                        \
                       */

/* Whether it has a FLAG_WHOLE_HEADER. */
bool source_names_headers(const Source *source);

#define SOURCE_TYPE "(ayayaay)"

/* A floating value. */
GVariant *source_pack(const Source *source);
Source *tn_own source_unpack(GVariant *packed);

Source *tn_own source_copy(const Source *source);
void source_free(Source *tn_own source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

#endif
