/* A prefix that a worker has precompiled, and what its users must be told. */
#ifndef TENURE_PROJECT_PREFIX_PRECOMPILED_H
#define TENURE_PROJECT_PREFIX_PRECOMPILED_H

#include "project/prefix/plan.h"

typedef struct Precompiled Precompiled;

/* The details of the job "precompile", floating. */
GVariant *precompiled_request(const Prefix *prefix, const GPtrArray *sources);

/* From that job's answer. NULL if the prefix cannot be used; the loose macros that are to blame,
 * if any, are then added to the set. */
Precompiled *precompiled_open(GVariant *answer, GHashTable *blamed);

/* The details of the job "lower", floating; NULL if the prefix could change the source's meaning.
 * Adds to `inputs` those that the job will not see. */
GVariant *precompiled_use(Precompiled *precompiled, const Source *source, const Step *last,
                          GString *inputs);

/* Returns the descriptor of its file, which must stay open until its users are done. */
int precompiled_finish(Precompiled *precompiled);

#endif
