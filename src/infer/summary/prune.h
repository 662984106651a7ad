/* Cuts a state at a return down to what a caller can understand and can afford to apply.
 * What is cut escapes or counts as disturbed, so callers lose precision but draw no wrong
 * conclusion. */
#ifndef TENURE_INFER_SUMMARY_PRUNE_H
#define TENURE_INFER_SUMMARY_PRUNE_H

#include "infer/domain/walk.h"

void prune(Walk *walk, State *state);

#endif
