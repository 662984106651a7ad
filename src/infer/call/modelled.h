/* Runs a call by its model. */
#ifndef TENURE_INFER_CALL_MODELLED_H
#define TENURE_INFER_CALL_MODELLED_H

#include "infer/call/call.h"

State *call_model(Walk *walk, State *state, const Call *call, const Model *model);

#endif
