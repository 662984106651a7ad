/* Memory that a library goes on using after the call, as `putenv` and `setvbuf` do, must outlive
 * the function. Any call that we cannot see through may have put an end to that. */
#ifndef TENURE_INFER_CALL_RETAINED_H
#define TENURE_INFER_CALL_RETAINED_H

#include "infer/domain/walk.h"

void retained_forget(State *state);

/* The frame ends. Looks at the locals that were retained at or after a stamp. */
void retained_check_frame(Walk *walk, State *state, uint32_t since);

#endif
