/* Makes one state of two, and says what that would lose.
 *
 * Objects that the two disagree on escape, so a join can hide a fault but should not invent one.
 */
#ifndef TENURE_INFER_DOMAIN_JOIN_H
#define TENURE_INFER_DOMAIN_JOIN_H

#include "infer/domain/walk.h"

/* What a join would lose. A distance is a sum in which each kind outweighs all lesser ones. */
enum {
    DISTANCE_FACT = 1,           /* a number that a later branch may test */
    DISTANCE_WEAK = 1 << 6,      /* which input a pointer is, or whether one escaped */
    DISTANCE_NULLABLE = 1 << 12, /* that an owned object exists on one of the paths only */
    DISTANCE_OWNER = 1 << 18,    /* who owns something */
    DISTANCE_ANY = 1 << 30,
};

/* Stops counting at `enough`. */
uint32_t join_distance(Walk *walk, const State *a, const State *b, uint32_t enough);
/* Uses up both states. */
State *join(Walk *walk, State *a, State *b);

#endif
