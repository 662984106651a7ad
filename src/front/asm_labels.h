/* The labels that each `asm goto` of a function may jump to. */
#ifndef TENURE_FRONT_ASM_LABELS_H
#define TENURE_FRONT_ASM_LABELS_H

#include "front/flow.h"

/* Of CXCursor, each a label's statement; NULL for a plain `asm`. It lives as long as the flow. */
const GArray *asm_labels(Flow *flow, CXCursor statement);

#endif
