/* Errors that are only ever shown, so that nobody needs to tell their kinds apart. */
#ifndef TENURE_BASE_ERROR_H
#define TENURE_BASE_ERROR_H

#include <glib.h>
#include <stdbool.h>

/* Sets the error, unless one is set already, and returns false. */
bool error_set(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
