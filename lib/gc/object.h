/* Objects: their headers, and the slots in them.
 *
 * A header is the type's key plus the object's length in words; a length of 0 means a large object,
 * whose length is in the word before. Once an object has been copied, its header is the address of
 * the copy, which is told apart by being even.
 */
#ifndef TENURE_GC_OBJECT_H
#define TENURE_GC_OBJECT_H

#include "heap.h"

enum {
    HEADER_PINNED = 8,              /* only during a scavenge: it stays where it is */
    HEADER_FIXED = TN_KEY_ALIGNED_, /* it never moves, because a copy could be misaligned */
};

enum { MASKED_SLOTS = 32, LARGE_OBJECT_BITS = 2 };

static inline uint64_t *header_of(const void *object) {
    return (uint64_t *)object - 1;
}

static inline bool is_forwarded(uint64_t header) {
    return !(header & TN_KEY_SET_);
}

static inline size_t header_words(uint64_t header) {
    return (uint16_t)header >> TN_GC_WORDS_SHIFT_;
}

static inline size_t object_words(const void *object) {
    size_t words = header_words(*header_of(object));
    return words ? words : header_of(object)[-1];
}

static inline const Plan *object_plan(const void *object) {
    return tn_plans[plan_number(*header_of(object))];
}

static inline bool has_slots(uint64_t header) {
    return header >> TN_KEY_MASK_SHIFT_ || header & TN_KEY_IRREGULAR_;
}

/* Taken from the object's length, not from the user's count, which a program could change. */
static inline size_t tail_length(const Plan *plan, const void *object) {
    if (!plan->tail)
        return 0;
    return ((object_words(object) - 1) * WORD - plan->tail_field->offset) / plan->tail->type->size;
}

typedef void SlotVisitor(void *context, Slot *slot);

TN_ALWAYS_INLINE_ void slots_visit_fixed(const Plan *plan, char *value, SlotVisitor *visit,
                                         void *context) {
    for (size_t i = 0; i < plan->collected.length; i++)
        visit(context, (Slot *)(value + plan->collected.data[i]));
}

TN_ALWAYS_INLINE_ void slots_visit_tail(const Plan *plan, char *object, size_t from, size_t to,
                                        SlotVisitor *visit, void *context) {
    for (size_t i = from; i < to; i++)
        slots_visit_fixed(plan->tail,
                          object + plan->tail_field->offset + i * plan->tail->type->size, visit,
                          context);
}

TN_ALWAYS_INLINE_ void slots_visit_masked(uint64_t header, void *object, SlotVisitor *visit,
                                          void *context) {
    for (uint32_t mask = (uint32_t)(header >> TN_KEY_MASK_SHIFT_); mask; mask &= mask - 1)
        visit(context, (Slot *)object + __builtin_ctz(mask));
}

/* Visits every slot, null or not. */
TN_ALWAYS_INLINE_ void slots_visit(void *object, SlotVisitor *visit, void *context) {
    uint64_t header = *header_of(object);
    if (LIKELY(!(header & TN_KEY_IRREGULAR_))) {
        slots_visit_masked(header, object, visit, context);
        return;
    }
    const Plan *plan = object_plan(object);
    slots_visit_fixed(plan, object, visit, context);
    slots_visit_tail(plan, object, 0, tail_length(plan, object), visit, context);
}

#endif
