/* What one statement does to one state. */
#ifndef TENURE_INFER_EXECUTE_EXECUTE_H
#define TENURE_INFER_EXECUTE_EXECUTE_H

#include "infer/domain/walk.h"

/* Uses up the state, and returns the list of states after the statement. */
State *execute(Walk *walk, State *state, const Statement *statement);

#endif
