/* The rules for pointers that only one collector, or one thread, may know about. */
#ifndef TENURE_BORROW_COLLECTED_H
#define TENURE_BORROW_COLLECTED_H

#include "borrow/flow.h"
#include "borrow/origins.h"

/* Reports stores that skip the write barrier, collected pointers in memory that is not traced, and
 * thread-bound values that are handed to a new thread. */
void check_collected(Flow *flow, Origins *origins, const Entity *function);

#endif
