/* Tells the story of each fault that a walk has seen. */
#ifndef TENURE_INFER_EXECUTE_DESCRIBE_H
#define TENURE_INFER_EXECUTE_DESCRIBE_H

#include "infer/domain/walk.h"
#include "report/finding.h"

typedef struct {
    const Finding *at;
    const char *const *premises; /* for each, the callee whose contract it rests on, or NULL */
    uint32_t count;
} Findings;

/* The findings live in `lasting`. */
Findings describe_candidates(Walk *walk, Pool *lasting);

#endif
