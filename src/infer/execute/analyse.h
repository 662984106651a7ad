/* Summarises one routine from the summaries of its callees. */
#ifndef TENURE_INFER_EXECUTE_ANALYSE_H
#define TENURE_INFER_EXECUTE_ANALYSE_H

#include "infer/checks/fields.h"
#include "infer/execute/describe.h"

typedef struct {
    const Summary *summary;
    Findings findings;
    const Disposal *disposals;
    bool is_over_budget;
} Analysis;

/* The result lives in `lasting`; `scratch` is reset. */
Analysis analyse(const Knowledge *knowledge, const Routine *routine, unsigned pass, Pool *scratch,
                 Pool *lasting);

#endif
