/* Models that a declaration carries: tenure's annotations, and gcc's and clang's attributes. */
#ifndef TENURE_MODEL_DECLARED_H
#define TENURE_MODEL_DECLARED_H

#include "model/catalog.h"

/* NULL when its signature has no annotation. */
const Model *declared_by_annotations(Models *models, const Entity *function);

/* Fills in `declared` for the functions that have no model yet, and that an attribute describes:
 * their own, or a `malloc(releaser)` that names them. */
void declared_by_attributes(Models *models, const Program *program);

#endif
