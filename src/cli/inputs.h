/* The arguments that name a project, for every command that reads one:
 *
 *     [-p DIR|DATABASE | --no-database] [FILE|DIR...] [-j N] [--no-cache] [--config FILE]
 *     [-- COMPILER FLAGS]
 */
#ifndef TENURE_CLI_INPUTS_H
#define TENURE_CLI_INPUTS_H

#include <glib.h>
#include <stdbool.h>

#include "gate/config.h"
#include "gate/revision.h"

/* Each list ends with NULL. */
typedef struct {
    char *database;
    bool ignores_databases;
    char **paths;
    char **flags;       /* the user's, and those that the configuration asks for */
    char **model_files; /* the configuration's `.model` files, each known to be well formed */
    unsigned jobs;
    bool use_cache;
    GHashTable *shard;     /* what `--parsed` names, or NULL */
    GHashTable *new_shard; /* if not NULL, only the paths are parsed, and added to it */
    char *folder;          /* a folder of the project */
    Config *config;
    const Revision *since; /* files that it lacks are read even if the database does; or NULL */
    GHashTable *focus;     /* as in InferOptions; borrowed, or NULL */
    GHashTable *texts;     /* an overlay of texts that are not on disk; borrowed, or NULL */
    char *subject;         /* the first word, for a command that takes one before its paths */
} Inputs;

typedef struct {
    const char *subject; /* what its first word is called, or NULL when that is a path too */
    const char *summary;
    const GOptionEntry *options; /* its own, or NULL */
} CommandSyntax;

/* Reads the arguments and the project's configuration. For `--help` it ends the process. */
bool inputs_parse(Inputs *inputs, const CommandSyntax *syntax, int argc, char **argv,
                  GError **error);
void inputs_clear(Inputs *inputs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Inputs, inputs_clear)

/* Prints `tenure: MESSAGE`, and returns the exit status for it. */
int fail_with(const GError *error);

#endif
