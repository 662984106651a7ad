/* Visiting every Rc that a value holds, also through its boxes, containers and trait objects. A
 * chain of boxes can be of any length, so what is still to be visited waits on a list. */
#ifndef TENURE_CYCLE_LINKS_H
#define TENURE_CYCLE_LINKS_H

#include <tenure/dyn.h>

#include "rc.h"

/* An Rc field of any type. */
typedef void *__attribute__((may_alias)) Link;

/* Called for each link that is not null. */
typedef void LinkVisitor(void *context, Link *link);

typedef struct {
    const Plan *plan;
    char *first;
    size_t count;
} Run;

typedef LIST(Run) Runs;

static inline RcHeader *link_target(const Link *link) {
    return tn_rc_header_of_(*link);
}

static inline void links_add_part(void *waiting, const tn_type *type, void *first, size_t count) {
    if (type->traits & TN_DROPS && tn_type_key_(type) & TN_KEY_COUNTED_)
        tn_vec_push((Runs *)waiting, (Run){plan_of(type), first, count});
}

static inline void links_add_owned(Runs *waiting, const tn_type *owner, char *place) {
    if (owner->kind == TN_KIND_PARTS) {
        owner->parts(place, links_add_part, waiting);
    } else if (owner->kind == TN_KIND_ARRAY) {
        const tn_array_ *array = (const tn_array_ *)place;
        if (array->length)
            tn_vec_push(waiting, (Run){plan_of(owner->target()), array->data, array->length});
    } else if (*(Link *)place) {
        tn_type_getter target =
            owner->kind == TN_KIND_DYN ? ((tn_any_box_ *)place)->vtable->type : owner->target;
        tn_vec_push(waiting, (Run){plan_of(target()), *(Link *)place, 1});
    }
}

TN_ALWAYS_INLINE_ void links_visit_one(Runs *waiting, const Plan *plan, char *value,
                                       LinkVisitor *visit, void *context) {
    const uint32_t *offsets = plan->counted.data;
    for (size_t i = 0, count = plan->counted.length; i < count; i++) {
        Link *link = (Link *)(value + offsets[i]);
        if (*link)
            visit(context, link);
    }
    for (size_t i = 0; i < plan->owners.length; i++)
        links_add_owned(waiting, plan->owners.data[i].type, value + plan->owners.data[i].offset);
    if (plan->tail)
        tn_vec_push(waiting, (Run){plan->tail, value + plan->tail_field->offset,
                                   plan_tail_length(plan, value)});
}

/* The quick way, for a plan that has `counted_words`. */
TN_ALWAYS_INLINE_ void links_visit_words(uint64_t words, void *value, LinkVisitor *visit,
                                         void *context) {
    for (; words; words &= words - 1) {
        Link *link = (Link *)value + __builtin_ctzll(words);
        if (*link)
            visit(context, link);
    }
}

/* `waiting` is scratch space, and is empty before and after. */
TN_ALWAYS_INLINE_ void links_visit(Runs *waiting, const Plan *plan, void *value, LinkVisitor *visit,
                                   void *context) {
    links_visit_one(waiting, plan, value, visit, context);
    while (waiting->length) {
        Run run = waiting->data[--waiting->length];
        for (size_t i = 0; i < run.count; i++)
            links_visit_one(waiting, run.plan, run.first + i * run.plan->type->size, visit,
                            context);
    }
}

#endif
