/* The smallest legal order of a struct's fields, and the fewest moves that reach it.
 *
 * Inherited fields stay first and a flexible tail stays last. Both problems are NP-hard once
 * bit-fields or over-aligned members come in, so each search has a budget of steps.
 */
#ifndef TENURE_LAYOUT_ENGINE_ORDER_H
#define TENURE_LAYOUT_ENGINE_ORDER_H

#include "layout/model.h"

/* Steps for one type among thousands, and for one that is looked at closely. */
enum { EFFORT_SURVEY = 2000, EFFORT_THOROUGH = 500000 };

typedef struct {
    uint32_t *fields; /* indices of the type's own fields, in their new order */
    bool *moved;      /* by field index: the others keep their order among themselves */
    uint32_t count, moved_count;
    uint64_t size;
} Order;

/* Sets `best_size`, and `caveat` where C's rules do not explain the type. */
void order_find_best_size(Layout *type);

/* An order that has the type's `best_size`, which must be less than its size. */
Order order_with_fewest_moves(const Layout *type, uint64_t effort);

void order_clear(Order *order);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Order, order_clear)

#endif
