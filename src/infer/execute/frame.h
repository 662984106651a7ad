/* Entering and leaving the function: parameters come in, and locals end. */
#ifndef TENURE_INFER_EXECUTE_FRAME_H
#define TENURE_INFER_EXECUTE_FRAME_H

#include "infer/domain/walk.h"

State *frame_enter(Walk *walk);

/* Reports what the locals' end loses or leaves dangling, and adds the state to `walk->exits`. */
void frame_leave(Walk *walk, State *state);

#endif
