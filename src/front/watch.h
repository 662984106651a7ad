/* Which files this process reads or looks for. */
#ifndef TENURE_FRONT_WATCH_H
#define TENURE_FRONT_WATCH_H

#include <glib.h>

/* From now on, files are read through this overlay, which must last. */
void watch_redirect(GHashTable *redirections);

/* From now on, `edit` may change the bytes that libclang has read from the start of a file. It may
 * be NULL. A file that libclang maps into memory stays as it is. */
void watch_edit(void (*edit)(int file, char *text, size_t size));

void watch_start(void);

/* Those since the start, as a floating list of inputs (see cache/inputs.h). It is empty when
 * libclang was not seen at work, and so may have read anything. */
GVariant *watch_finish(void);

#endif
