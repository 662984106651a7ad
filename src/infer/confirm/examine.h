/* Finds the faults of one function: searches it for candidates, and confirms each. */
#ifndef TENURE_INFER_CONFIRM_EXAMINE_H
#define TENURE_INFER_CONFIRM_EXAMINE_H

#include "infer/domain/candidates.h"
#include "infer/execute/analyse.h"
#include "infer/story/describe.h"

/* Without any, a function has no faults. */
bool examine_has_leads(const Knowledge *knowledge, const Routine *routine,
                       const Analysis *analysis);

/* The faults live in `lasting`; `scratch` is reset. */
Faults examine(const Knowledge *knowledge, const Routine *routine, const Analysis *analysis,
               Pool *scratch, Pool *lasting);

typedef struct {
    const Candidate *candidate;
    const char *reason;
} Dismissal;

/* Of the candidates that the walk's search has just found, those that no tier will list. */
GArray *examine_dismissals(Walk *walk, const Analysis *analysis, GPtrArray *candidates);

#endif
