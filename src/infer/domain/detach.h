/* An object that a store takes out of an owning place is this function's to release or hand on.
 *
 *     pet->name = strdup(name);    detaches the old name, unless the place is known to be empty
 *     *link = node->next;          detaches the node, when `*link` held it
 */
#ifndef TENURE_INFER_DOMAIN_DETACH_H
#define TENURE_INFER_DOMAIN_DETACH_H

#include "infer/domain/walk.h"

/* Called before the store. */
void detach_old_value(Walk *walk, State *state, Address address, const Term *value);

/* Is this the new value of a place that held the node before it? */
bool is_next_node(const Walk *walk, const Term *value, const Term *node);

#endif
