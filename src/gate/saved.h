/* Files that users keep for tenure: the configuration and the baseline. */
#ifndef TENURE_GATE_SAVED_H
#define TENURE_GATE_SAVED_H

#include <glib.h>

#define GATE_ERROR g_quark_from_static_string("tenure-gate-error")

/* Sets the error, and returns false. */
gboolean gate_fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The text without its byte-order mark, or NULL. Release it with g_free. */
char *saved_text(const char *path, GError **error);

#endif
