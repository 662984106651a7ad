/* Runs git in one repository, whatever a hook's environment says of another. */
#ifndef TENURE_GATE_GIT_H
#define TENURE_GATE_GIT_H

#include <glib.h>
#include <stdbool.h>
#include <tenure/annotations.h>

typedef struct {
    char *top; /* of the working tree, without symbolic links */
    char **environment;
} Repository;

/* The repository that holds the folder. */
bool repository_open(Repository *repository, const char *folder, GError **error);
void repository_clear(Repository *repository);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Repository, repository_clear)

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* What the command prints, or NULL when it fails. `input` may be NULL. */
GString *git(const Repository *repository, const char *const *words, const GString *input,
             GError **error);

/* The same without the line end. */
char *tn_own git_line(const Repository *repository, const char *const *words, GError **error);

#endif
