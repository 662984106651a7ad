/* Gets the workers' answer for each of some sources, from the cache where it can. */
#ifndef TENURE_PROJECT_PARSING_H
#define TENURE_PROJECT_PARSING_H

#include "project/project.h"

typedef struct {
    const Source *source;
    GVariant *answer; /* of LOWERED_TYPE, with all of its inputs; or NULL, with a `failure` */
    char *failure;
    bool is_fresh;     /* a worker has parsed it in this run */
    CacheKey identity; /* of the unit, and the same in each checkout that has it from the cache */
} Parse;

/* `root` is that of the checkout in which the answer was made. */
CacheKey parse_identity(GVariant *answer, const char *root);

/* Fills in each Parse that is not yet. `substitutes` may be NULL. */
void parse_sources(Parse *parses, size_t count, const char *root, GHashTable *substitutes,
                   const LoadOptions *options);

void parse_clear(Parse *parse);

#endif
