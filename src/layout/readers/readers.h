/* The ways into a catalog. Each fails, with the cause and the remedy, on input it cannot read. */
#ifndef TENURE_LAYOUT_READERS_READERS_H
#define TENURE_LAYOUT_READERS_READERS_H

#include <jansson.h>

#include "layout/engine/repr.h"

/* A program, library, object file or archive with DWARF. */
bool read_binary(Catalog *catalog, const char *path, GError **error);

/* The declarations of a .rs file and of the modules that it names. A pattern of the catalog that
 * is a type expression, such as `Option<Node>`, is laid out too. */
bool read_rust(Catalog *catalog, const char *path, const Target *target, GError **error);

/* What `--format json` wrote. `origin` names it in messages. */
bool read_json(Catalog *catalog, const json_t *document, const char *origin, GError **error);

/* One element of its `types`, which is not listed. NULL if it is malformed. */
Layout *read_json_type(Catalog *catalog, json_t *object);

#endif
