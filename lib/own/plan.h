/* A plan is a descriptor flattened for the collectors: where, in a value and in everything embedded
 * in it, the pointers are. It is made at a type's first use, and never changes or goes away. */
#ifndef TENURE_OWN_PLAN_H
#define TENURE_OWN_PLAN_H

#include "list.h"

#pragma GCC visibility push(hidden)

/* A Box, container or trait object through which an Rc can be reached. */
typedef struct {
    size_t offset;
    const tn_type *type;
} PlanOwner;

typedef LIST(uint32_t) PlanOffsets;

typedef struct Plan {
    const tn_type *type;
    PlanOffsets collected, counted;
    LIST(PlanOwner) owners;
    uint64_t counted_words; /* a bit for each Rc, if that tells of every one that can be reached */
    bool drops_only_counts; /* dropping it does nothing but release `counted` */
    const tn_field *tail_field;
    const struct Plan *tail; /* of one element */
} Plan;

enum { PLAN_LIMIT = 1 << 16 };
extern const Plan *tn_plans[PLAN_LIMIT];

static inline uint16_t plan_number(uint64_t key) {
    return (uint16_t)(key >> TN_KEY_NUMBER_SHIFT_);
}

static inline const Plan *plan_of(const tn_type *type) {
    return tn_plans[plan_number(tn_type_key_(type))];
}

static inline size_t plan_tail_length(const Plan *plan, const void *value) {
    return *(const size_t *)((const char *)value + plan->tail_field->count_offset);
}

#pragma GCC visibility pop

#endif
