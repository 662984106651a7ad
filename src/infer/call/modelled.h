/* Runs a call by its model. */
#ifndef TENURE_INFER_CALL_MODELLED_H
#define TENURE_INFER_CALL_MODELLED_H

#include "infer/call/call.h"

State *call_model(Walk *walk, State *state, const Call *call, const Model *model);

/* The model to run a call by, or NULL. A function's source says more than its attributes and
 * annotations can, so those count only when its summary does not bear them out. */
const Model *model_in_force(const Knowledge *knowledge, const Entity *function,
                            const Summary *summary);
const Model *model_for_call(const Walk *walk, const Entity *callee);

#endif
