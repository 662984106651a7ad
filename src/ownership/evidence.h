/* What the paths of one function show about a field or a global. */
#ifndef TENURE_OWNERSHIP_EVIDENCE_H
#define TENURE_OWNERSHIP_EVIDENCE_H

#include "link/slots.h"

typedef enum {
    EVIDENCE_GIVEN = 1,      /* it gets a new object */
    EVIDENCE_RELEASED = 2,   /* what it holds is released */
    EVIDENCE_LENT = 4,       /* it gets a pointer to something that lives elsewhere */
    EVIDENCE_SHARED = 8,     /* a new object in it is stored somewhere else too */
    EVIDENCE_COPIED = 16,    /* it gets a pointer of unknown origin */
    EVIDENCE_TORN = 32,      /* it is emptied for good while its object lives on */
    EVIDENCE_BORN = 64,      /* it gets a new object when its own object is made */
    EVIDENCE_HANDED = 128,   /* what it holds is stored elsewhere, or returned */
    EVIDENCE_ELEMENTS = 256, /* the array that it points to gets new objects */
    EVIDENCE_RESIZED = 512,
    EVIDENCE_LASTS = 1024,      /* a new object is still in it when a function returns */
    EVIDENCE_DROPPED = 1 << 11, /* it is released by lowering a count */
    /* What would be a fault if the place owns, and the callers do not put it right. */
    EVIDENCE_OVERWRITTEN = 1 << 12, /* it is written while it may hold an object */
    EVIDENCE_LEFT_STALE = 1 << 13,  /* a released object is still in it when the function returns */
    EVIDENCE_OUT_OF_REACH = 1 << 14, /* that is in a record that no parameter leads to */
    EVIDENCE_ALIASED =
        1 << 15, /* it gets what another field still holds when the function returns */
} Evidence;

typedef struct {
    Slot slot;
    uint16_t evidence; /* Evidence */
    bool is_named;     /* by the function itself, and not only by its callees */
    /* In the function: where the place first gets a new object, and where that is first released.
     * NULL when it only happens within callees. */
    const Span *given, *released;
} Observation;

typedef struct {
    const Observation *at;
    uint32_t count;
} Observations;

static inline uint32_t observations_of(Observations observations, Slot slot) {
    for (uint32_t i = 0; i < observations.count; i++)
        if (observations.at[i].slot == slot)
            return observations.at[i].evidence;
    return 0;
}

#endif
