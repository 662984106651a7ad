/* What `tenure explain` says of the function, field or global under the cursor. */
#ifndef TENURE_LSP_HOVER_H
#define TENURE_LSP_HOVER_H

#include "infer/infer.h"
#include "lsp/workspace.h"

/* The whole name at or just before a place; its length is 0 when there is none. */
Location name_around(Sources *sources, Location where);

/* A `Hover`, or NULL when the program has nothing of that name there. */
json_t *hover_in(const Workspace *workspace, Sources *sources, Location name,
                 const Program *program, const Inference *inference, const FileNames *names);

#endif
