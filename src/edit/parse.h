/* Tries edits on the parser, before they reach a file. */
#ifndef TENURE_EDIT_PARSE_H
#define TENURE_EDIT_PARSE_H

#include "edit/edits.h"

/* False when a source of the project would have an error that it does not have now. */
bool edits_parse(const Edits *edits, const Project *project, GError **error);

#endif
