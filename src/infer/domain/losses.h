/* What became of a new object: it was dealt with, or tracking ended, and then for which cause.
 *
 * An object whose track is lost cannot leak, so each loss is a fault that may have been missed.
 */
#ifndef TENURE_INFER_DOMAIN_LOSSES_H
#define TENURE_INFER_DOMAIN_LOSSES_H

#include "infer/domain/term.h"

typedef enum {
    ENDING_RELEASED,
    ENDING_RETURNED,
    ENDING_LEFT_TO_CALLER, /* in memory that the caller can reach */
    ENDING_UNREACHABLE,
    /* Losses of track. */
    ENDING_STORED_AWAY,  /* in an element, or far from the parameters */
    ENDING_UNKNOWN_CALL, /* given to a function without source or model */
    ENDING_KEPT,         /* by a function whose model says so */
    ENDING_CALLBACK,     /* given to one of several functions behind a pointer */
    ENDING_AMBIGUOUS,    /* the callee takes it on some paths, and its result does not say which */
    ENDING_CLOBBERED,    /* a callee may have written to the place that held it */
    ENDING_COMPARED,     /* found equal to a pointer that is not followed */
    ENDING_BACK_POINTER, /* a part that points back at it was stored */
    ENDING_JOIN,
    ENDING_LOOP,
    ENDING_SUMMARY_LIMIT,
    ENDING_STATE_LIMIT,
    ENDING_COUNT,
    FIRST_LOSS = ENDING_STORED_AWAY,
} EndingKind;

typedef struct {
    EndingKind kind;
    const Site *inner; /* where, within the current call; or NULL */
    Slot array;        /* that it is stored in; or 0 */
} Blame;

typedef struct Ending {
    EndingKind kind;
    const char *name; /* the variable that held the object, or NULL */
    const Site *origin, *site;
    struct Ending *next;
} Ending;

#endif
