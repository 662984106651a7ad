/* A project's settings, from tenure.ini. Whatever in it is not understood is an error. */
#ifndef TENURE_GATE_CONFIG_H
#define TENURE_GATE_CONFIG_H

#include <glib.h>
#include <stdbool.h>
#include <tenure/annotations.h>

/* Files that are linked together. */
typedef struct {
    char *name;
    char **patterns;
} ProgramFiles;

/* Each list ends with NULL, and is never NULL itself. */
typedef struct {
    char *path;   /* absolute; NULL when the project has no settings */
    char *folder; /* where its patterns start, without symbolic links */
    char **excluded;
    char **ignored_kinds;
    char **models;  /* absolute */
    char *baseline; /* absolute, or NULL */
    bool lists_minor, lists_doubtful;
    GArray *programs; /* ProgramFiles */
} Config;

/* The nearest tenure.ini in or above `start`, within its repository, or NULL. */
char *tn_own config_find(const char *start);

/* With a NULL path, the defaults. */
Config *tn_own config_read(const char *path, GError **error);
void config_free(Config *tn_own config);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Config, config_free)

/* Whether a pattern names this absolute path, or a folder above it. */
bool config_matches(const Config *config, char *const *patterns, const char *path);

#endif
