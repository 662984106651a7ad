/* Gets the workers' answer for each of some sources, from the cache where it can. */
#ifndef TENURE_PROJECT_PARSING_H
#define TENURE_PROJECT_PARSING_H

#include "project/project.h"

typedef struct {
    const Source *source;
    GVariant *answer; /* of LOWERED_TYPE, with all of its inputs; or NULL, with a `failure` */
    char *failure;
} Parse;

/* Fills in each Parse that is not yet. `substitutes` may be NULL. */
void parse_sources(Parse *parses, size_t count, const char *root, GHashTable *substitutes,
                   const LoadOptions *options);

void parse_clear(Parse *parse);

#endif
