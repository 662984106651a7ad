/* Where in a file's text an annotation goes.
 *
 * The IR tells where a name is declared, and the rest is read from the text around it. Whatever is
 * not plainly written, such as a declaration that a macro makes, has no site.
 */
#ifndef TENURE_ANNOTATE_SITES_H
#define TENURE_ANNOTATE_SITES_H

#include "base/c_tokens.h"

/* `name` points into `text`, which ends with a NUL. These return NULL when there is no site. */
const char *site_of_result(const char *text, const char *name);
const char *site_of_field(const char *text, const char *name);
const char *site_of_parameter(const char *name, uint32_t which, uint32_t count);

/* 1 for the `#` that opens a conditional, -1 for the one that closes it, else 0. */
int conditional_step(CToken token);

/* Whether all the text is within one `#ifndef` that has no `#else`, and starts with a `#define`. */
bool has_include_guard(const char *text);

/* The start of the line for the macros' definitions: after the leading directives, and within no
 * conditional but an include guard. */
const char *site_of_definitions(const char *text);

#endif
