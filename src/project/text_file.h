/* Reads a text file as editors and shells save it: with or without a byte-order mark, or as UTF-16.
 */
#ifndef TENURE_PROJECT_TEXT_FILE_H
#define TENURE_PROJECT_TEXT_FILE_H

#include <glib.h>

/* Release it with g_free. The error does not repeat the path. */
char *text_file_read(const char *path, GError **error);

#endif
