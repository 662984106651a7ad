/* Entering and leaving the function: parameters come in, and locals end. */
#ifndef TENURE_INFER_FRAME_H
#define TENURE_INFER_FRAME_H

#include "infer/walk.h"

State *frame_enter(Walk *walk);

/* Reports what the locals' end loses or leaves dangling, and adds the state to `walk->exits`. */
void frame_leave(Walk *walk, State *state);

/* The cell of a result that is one term; else NULL. */
Cell *frame_result(Walk *walk, const State *state);

/* The term of a parameter, counted from 0. */
const Term *frame_parameter(Walk *walk, uint32_t index);

#endif
