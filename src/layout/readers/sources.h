/* C sources, headers or a compilation database, read by tenure-front. */
#ifndef TENURE_LAYOUT_READERS_SOURCES_H
#define TENURE_LAYOUT_READERS_SOURCES_H

#include <jansson.h>

#include "layout/model.h"
#include "project/project.h"

/* Whether the path is one for a project rather than a binary, Rust or saved JSON. */
bool is_c_input(const char *path);

/* Lists the structs and unions. A file with errors is skipped, with its first error. */
bool read_c_sources(Catalog *catalog, const Project *project, GError **error);

typedef struct {
    char **patterns;
    GPtrArray *traces;       /* gets a TRACES_TYPE for each source; NULL when no uses are wanted */
    GHashTable *substitutes; /* from a path to the GBytes to read in its place; may be NULL */
    const char *only;        /* the one source to parse; NULL for all */
} SurveyRequest;

/* Returns {types, definitions, facts, typedefs, problems}, where `problems` maps each source that
 * has errors to the first of them. See facts.h and front/layout/records.c. */
json_t *survey_project(const Project *project, const SurveyRequest *request);

#endif
