/* Turns a function's drafts into its final blocks. */
#ifndef TENURE_FRONT_TIDY_H
#define TENURE_FRONT_TIDY_H

#include "front/flow.h"

/* Adds them to the unit in source order: none is unreachable, none but the entry and endless loops
 * is an empty jump, and a block that only one jump leads to is joined to the block before it. */
Rows add_tidy_blocks(Flow *flow);

#endif
