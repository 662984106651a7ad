/* Puts a fault that a walk has seen into words. */
#ifndef TENURE_INFER_STORY_DESCRIBE_H
#define TENURE_INFER_STORY_DESCRIBE_H

#include "infer/domain/candidates.h"
#include "report/finding.h"

typedef struct {
    const Candidate *candidate;
    Tier tier;
    const char *doubt;      /* why it is doubtful */
    const Site *other_half; /* of a broken invariant, in another function; or NULL */
    bool releases_again;    /* that half does, and does not just use the object */
} Judged;

typedef struct {
    Finding finding;
    const Site *site, *cause; /* with the calls that they lead through; the cause may be NULL */
    bool reaches_callers;     /* a stale pointer is left to them */
    bool loses_on_resize;     /* `p = realloc(p, n)`, at the end of `site` */
} Fault;

typedef struct {
    Fault *at;
    uint32_t count;
} Faults;

/* The result lives in `lasting`. */
Fault describe(const Walk *walk, const Judged *judged, Pool *lasting);

#endif
