/* The files that this run has read, so that none of its outputs takes the place of one.
 *
 * Whatever reads a user's file notes it here, and whatever writes to a path from an option asks
 * first. Files are compared by inode, so a link or another spelling makes no difference.
 */
#ifndef TENURE_BASE_READ_FILES_H
#define TENURE_BASE_READ_FILES_H

#include <glib.h>
#include <stdbool.h>
#include <tenure/annotations.h>

/* A relative path starts at the current folder. The file need not exist. */
void read_files_note(const char *path);

/* Their paths, sorted. Free only the list. */
GList *tn_own read_files_list(void);

/* False when `output`, the value of `option`, is a regular file that has been noted, or is named
 * like a C source or header. */
bool read_files_spare(const char *option, const char *output, GError **error);

#endif
