/* Text as editors and shells save it: with or without a byte-order mark, or as UTF-16. */
#ifndef TENURE_BASE_TEXT_FILE_H
#define TENURE_BASE_TEXT_FILE_H

#include <glib.h>
#include <tenure/annotations.h>

/* The text in UTF-8, without a mark, its lines ending in LF. The error
 * names the path. */
char *tn_own text_file_read(const char *path, GError **error);

/* The length of the UTF-8 byte-order mark that the text starts with, or 0. */
size_t text_mark_length(const char *text);

/* What ends the line that holds this offset, or else the line before: LF, CRLF or CR. The text
 * ends with a NUL. */
const char *text_line_end(const char *text, size_t offset);

#endif
