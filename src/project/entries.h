/* The entries of a compile_commands.json, as they are written. */
#ifndef TENURE_PROJECT_ENTRIES_H
#define TENURE_PROJECT_ENTRIES_H

#include <glib.h>
#include <stdbool.h>

#include "project/compiler.h"

typedef struct {
    char *path, *resolved, *folder; /* absolute */
    char **words;                   /* NULL when there is no command, or a `fault` */
    char *fault;
    /* Left for database.c to fill in. */
    const Compiler *compiler;
    char **arguments; /* within `words`; NULL when the entry compiles nothing */
} Entry;

/* A fault of the file itself. */
typedef struct {
    unsigned line;
    char *cause;
} Damage;

typedef struct {
    GArray *all;    /* of Entry */
    GArray *damage; /* of Damage */
} Entries;

/* `text` is that of the file at `path`. False when no entry at all could be read. Clear `entries`
 * in either case. */
bool entries_read(Entries *entries, const char *path, const char *text, GError **error);
void entries_clear(Entries *entries);

#endif
