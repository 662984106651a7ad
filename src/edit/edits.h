/* A set of changes to users' files, which can be tried, shown as a diff, or written.
 *
 * This is the only code that changes a source file. A file is known by its inode, so each of its
 * names, through hard and symbolic links, leads to the same edits. No two edits overlap.
 */
#ifndef TENURE_EDIT_EDITS_H
#define TENURE_EDIT_EDITS_H

#include <glib.h>
#include <stdbool.h>
#include <tenure/annotations.h>

#include "project/project.h"

typedef struct Edits Edits;

Edits *tn_own edits_new(void);
void edits_free(Edits *tn_own edits);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Edits, edits_free)

/* Puts `text` in the place of the bytes from `start` up to `end` of the file as it is on disk.
 *
 * Each LF in `text` becomes the line end that the file has there. Insertions at one offset stand
 * in the order in which they were added, and an edit that is added twice is made once. False, and
 * nothing is added, when the edit overlaps another or the file has no such bytes. */
bool edits_replace(Edits *edits, const char *path, size_t start, size_t end, const char *text);

/* Adds all the edits of `more`, or none when one of them overlaps. */
bool edits_merge(Edits *edits, const Edits *more);

guint edits_file_count(const Edits *edits);

/* From absolute paths to the new texts, as GBytes: the `substitutes` of a project or a worker. */
GHashTable *edits_texts(const Edits *edits);

/* Appends a unified diff for `git apply` or `patch -p1` in the current folder. */
void edits_diff(const Edits *edits, GString *out);

/* Writes that diff to standard output: byte for byte, unless that is a terminal. */
bool edits_print(const Edits *edits, GError **error);

/* Changes every file, or none. It refuses a file that is read-only or has changed since it was
 * read, and a result in which a source of the project has an error that it did not have. */
bool edits_write(const Edits *edits, const Project *project, GError **error);

#endif
