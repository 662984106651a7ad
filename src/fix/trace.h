/* What one place holds on every path through a function, with or without a change to try.
 *
 * Inference is silent when it is unsure, so a clean check does not show that a patch is right. This
 * errs the other way: whatever it cannot tell is borrowed, or kept elsewhere. Paths that agree on
 * the place are joined, and keep the ranges of their locals (Das, Lerner and Seigle's property
 * simulation), so that `if (big) p = malloc(n); ... if (big)` is understood.
 */
#ifndef TENURE_FIX_TRACE_H
#define TENURE_FIX_TRACE_H

#include "fix/callees.h"
#include "fix/subject.h"

/* An object that came complete from a constructor. */
#define ALL_WRITTEN UINT64_MAX

/* All the paths through a step or a site. */
typedef struct {
    uint32_t holds;   /* HOLDS(...); 0 when no path comes here */
    bool may_fail;    /* a new object has not been tested yet */
    uint64_t written; /* a hash set of the fields that each path has set in a raw block */
    uint64_t
        lent; /* of those that a destructor may release, and some path has not given new objects */
} Seen;

/* A destructor may follow any field, so the object must be in the state that an example shows. */
static inline bool seen_is_like(Seen seen, Seen example) {
    return !(example.written & ~seen.written) && !(seen.lent & ~example.lent);
}

typedef struct {
    const Site *sites; /* the subject is released at these */
    uint32_t site_count;
    bool clears;              /* it is emptied there, and not released */
    const Syntax *put_off;    /* the release in this statement does not happen */
    const Statement *renewal; /* the subject is released just before this gives it a new object */
} Trial;

typedef struct {
    Seen *seen; /* by step; what comes before a change at that step */
    /* The change leads to a use after release, a second release or a use of NULL; or there were
     * too many paths to tell. */
    bool is_unsafe;
    bool reads_unset; /* the code reads the subject with no value, or after its maker has failed */
    /* Of Statement, each of which got the object: nothing is known of the first kind, and the
     * second seems to keep it. */
    GPtrArray *unknown_calls, *keeping_calls;
} Trace;

/* The trial may be NULL. */
Trace trace_subject(const Subject *subject, const Trial *trial);
void trace_clear(Trace *trace);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trace, trace_clear)

bool trial_is_safe(const Subject *subject, const Trial *trial);
bool trial_has_step(const Trial *trial, uint32_t step);

Seen trace_at(const Trace *trace, Site site);

/* Before an item runs. */
Seen trace_before(const Trace *trace, const Function *function, uint32_t item);

/* All the paths that reach the items at a position. */
Seen trace_reaching(const Trace *trace, const Function *function, Position at);

#endif
