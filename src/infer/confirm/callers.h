/* Goes up through the callers of a function that breaks an invariant, to see what comes of it. */
#ifndef TENURE_INFER_CONFIRM_CALLERS_H
#define TENURE_INFER_CONFIRM_CALLERS_H

#include "infer/domain/candidates.h"

typedef enum {
    SEQUEL_REPAIRED, /* every caller puts the place right, or had it empty, or destroys the record
                      */
    SEQUEL_SURVIVES, /* it is still broken when an entry point returns */
    SEQUEL_TRIPS,    /* a caller goes on to use what the place holds */
} SequelKind;

typedef struct {
    SequelKind kind;
    const Site *site; /* where it trips, in the walk's pool */
    bool releases_again;
} Sequel;

/* By what the summaries have shown, which is quick and may miss a way up. */
bool callers_leave_broken(const Knowledge *knowledge, const Routine *routine, Slot slot,
                          Evidence fault);

typedef struct {
    Slot slot; /* that is left stale */
    int64_t result;
} Failure;

/* Does a caller, or one of its own, answer the failure with a call that may release what the slot
 * holds? This reads their text, for where a replay cannot follow. */
bool callers_release_next(const Knowledge *knowledge, const Routine *routine, Failure failure);

/* For a stale place: replays each caller with the function inlined. */
Sequel callers_replay(const Walk *walk, const Candidate *candidate);

#endif
