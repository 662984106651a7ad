/* A record that is left half built has no destructor yet: what its fields were given is released
 * one by one, and then the block. */
#ifndef TENURE_FIX_PARTS_H
#define TENURE_FIX_PARTS_H

#include "fix/patch.h"
#include "fix/trace.h"

/* Releases the new objects that the function has put into fields of the record, for which the
 * caller adds a release next. `guard` is the condition of that one, or NULL. Returns how many. */
uint32_t release_parts(Draft *draft, const Subject *record, Site site, const char *guard);

/* Is it an array whose elements are given new objects, which the function does not release? They
 * would be lost with the block. */
bool has_owning_elements(const Subject *array);

#endif
