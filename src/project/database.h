/* A compilation database, and the sources that its entries stand for. */
#ifndef TENURE_PROJECT_DATABASE_H
#define TENURE_PROJECT_DATABASE_H

#include <tenure/annotations.h>

#include "project/entries.h"
#include "project/listing.h"

typedef struct {
    char *path;
    Entries entries;
    GHashTable *compilers;
    GHashTable *precompiled; /* see Flags */
    GHashTable *files;       /* the resolved paths of all that is compiled, in any language */
    GHashTable *cxx;         /* those that database_list has found to be C++ */
} Database;

/* NULL when no entry at all could be read. Unless `only` is NULL, it need serve no more than those
 * absolute paths. */
Database *tn_own database_read(const char *path, char *const *only, GError **error);
void database_free(Database *tn_own database);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Database, database_free)

/* Whether it compiles a C file below this folder, or this file or one beside it. */
bool database_knows(const Database *database, const char *resolved);

/* Lists its C files: those within the resolved paths of `only`, or for NULL all. */
void database_list(Database *database, Listing *listing, char *const *only);

/* A file that it lacks, with the flags of the nearest that it has; NULL if there is none. */
Source *database_source_like(const Database *database, Listing *listing, const char *path);

/* The lowest folder that holds the database and all of its files. */
char *tn_own database_root(const Database *database);

/* The folder in which to look for files that it lacks; NULL when its files have none in common. */
char *tn_own database_source_folder(const Database *database);

#endif
