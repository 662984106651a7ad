/* Which functions can a function pointer hold?
 *
 * Each field, global, local and result that holds function pointers is one node, whatever object
 * it belongs to and whenever it is written. Addresses flow along assignments and calls.
 */
#ifndef TENURE_LINK_TARGETS_H
#define TENURE_LINK_TARGETS_H

#include <tenure/annotations.h>

#include "link/program.h"

typedef struct Targets Targets;

typedef struct {
    const Entity *const *functions; /* by rising number */
    uint32_t count;
    bool is_open; /* code that we cannot see may supply others */
} TargetSet;

Targets *tn_own targets_find(const Program *program);
void targets_free(Targets *tn_own targets);

/* What the pointer at a place of `function` can hold. The set lives as long as `targets`. */
TargetSet targets_at(Targets *targets, const Entity *function, PlaceId place);

#endif
