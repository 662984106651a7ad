/* The jobs that loading a project gives to a worker. Each returns a floating value. */
#ifndef TENURE_FRONT_JOBS_H
#define TENURE_FRONT_JOBS_H

#include "front/parse.h"

/* Its details are nothing, or a precompiled prefix's path and the texts with that prefix blanked.
 */
GVariant *answer_lower(const Request *request);

/* Only parses. It has no details. */
GVariant *answer_parse(const Request *request);

/* Its details are the text of the prefix, the flags that its users share, and their loose macros.
 */
GVariant *answer_precompile(const Request *request);

/* For `tenure layout`. Its details are the names of the types wanted, and whether their uses are.
 */
GVariant *answer_survey(const Request *request);

#endif
