/* What the cycle collector needs of an Rc. */
#ifndef TENURE_OWN_RC_H
#define TENURE_OWN_RC_H

#include <tenure/counts.h>

#include "../own/plan.h"

typedef tn_rc_header_ RcHeader;

enum {
    RC_CONDEMNED = 1, /* found to be garbage: its drop is the collector's, and no Weak upgrades */
    RC_SUSPECT = 2,   /* only during a collection: passed over, and not yet reached */
};

static inline const Plan *rc_plan(const RcHeader *header) {
    return tn_plans[header->type_number];
}

/* Gives up the weak count that the strong pointers held together. */
TN_ALWAYS_INLINE_ void rc_release_block(RcHeader *header) {
    if (header->weak == 1)
        tn_free_prefixed_(sizeof *header, rc_plan(header)->type, header + 1, header->size_class);
    else
        header->weak--;
}

#endif
