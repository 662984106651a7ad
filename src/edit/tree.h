/* All the source files around a project, built or not, and which of them include which.
 *
 * An edit to a header reaches files that no database lists. Includes are read from the text, under
 * any `#if`, and a name that could mean several files means them all.
 */
#ifndef TENURE_EDIT_TREE_H
#define TENURE_EDIT_TREE_H

#include <tenure/annotations.h>

#include "project/project.h"

typedef struct {
    guint number;    /* its row in Tree.files */
    char *path;      /* without symbolic links */
    bool is_c;       /* or of C's family; not assembly, a linker script or another language */
    bool is_plain_c; /* not C++ or another of that family */
    bool is_header;
    bool includes_any; /* it is a source, and a macro names what it includes */
    GPtrArray *includes, *includers;
} TreeFile;

typedef struct {
    GPtrArray *files; /* ordered by path */
    GHashTable *by_path;
} Tree;

/* It covers the repository of each source, or else the highest folder above it that has a build
 * file. `parsed` lists further files without symbolic links, and may be NULL. */
Tree *tn_own tree_new(const Project *project, const GList *parsed);
void tree_free(Tree *tn_own tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tree, tree_free)

/* Its text with no NUL but the last, or NULL when it cannot be read. */
char *tree_text(const TreeFile *file);

/* By number: the files that can be in one translation unit with this one, itself included. Release
 * it with g_free. */
bool *tree_companions(const Tree *tree, const TreeFile *file);

#endif
