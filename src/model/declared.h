/* Models that a declaration carries: tenure's annotations, and gcc's and clang's attributes. */
#ifndef TENURE_MODEL_DECLARED_H
#define TENURE_MODEL_DECLARED_H

#include "model/catalog.h"

/* Each fills in `declared` for the functions that have no model yet. An attribute may be the
 * function's own, or a `malloc(releaser)` that names it. */
void declared_by_annotations(Models *models, const Program *program);
void declared_by_attributes(Models *models, const Program *program);

#endif
