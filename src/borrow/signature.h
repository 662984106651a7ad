/* A prototype as the borrow checker reads it: the regions of its result and parameters, and which
 * outlive which. A body may assume exactly that, and a caller must provide it.
 *
 *     const char *tn_ref tn_from(a) pick(const char *tn_ref a, const char *tn_ref b)
 *     fn pick<'r, 'a: 'r, 'b>(a: &'a u8, b: &'b u8) -> &'r u8
 */
#ifndef TENURE_BORROW_SIGNATURE_H
#define TENURE_BORROW_SIGNATURE_H

#include "borrow/shape.h"

enum { STATIC_REGION = 0 };

typedef struct {
    const Shape *shape;
    uint32_t first_region;
    const char *name;
    Annotation annotation;
    Lenders lenders; /* what tn_from says, on any level */
    bool has_lenders;
} Slot;

typedef struct {
    uint32_t longer, shorter;
} Bound;

typedef struct {
    Slot *slots; /* the result, then the parameters, as a body numbers its locals */
    uint32_t slot_count;
    uint32_t region_count; /* with STATIC_REGION */
    Bound *bounds;
    uint32_t bound_count;
    bool is_annotated;
    bool is_conditional;
    const char *problem; /* what is wrong with its annotations, or NULL */
} Signature;

/* Marks for a result or parameter that its declaration lacks. */
typedef struct {
    Role role, inner_role; /* of it, and of its target */
    Lenders lenders;       /* none: as if there were no tn_from */
} Marks;

/* The signature of an unannotated function, had it these marks on its first `count` slots. */
const Signature *signature_marked(Pool *pool, const Shapes *shapes, const Shape *function,
                                  const Marks *marks, uint32_t count);

/* `is_generic`: its `void *` stand for any type. */
const Signature *signature_new(Pool *pool, const Shapes *shapes, const Shape *function,
                               bool is_generic);

/* A matrix: [longer * region_count + shorter] tells whether the bounds imply that one. */
bool *signature_closure(Pool *pool, const Signature *signature);

/* Can a function with signature `given` be called as `wanted` describes? With `is_lenient`, an
 * unannotated pointer on either side matches anything. */
bool signature_serves(Pool *pool, const Shapes *shapes, const Signature *given,
                      const Signature *wanted, bool is_lenient);

#endif
