/* Who calls whom, and an order in which callees come first.
 *
 * A call through a pointer goes to a routine of its own that stands for the set of possible
 * targets, so a table of a hundred commands is summarised once, not at each call.
 */
#ifndef TENURE_LINK_CALLS_H
#define TENURE_LINK_CALLS_H

#include <glib.h>

#include "link/slots.h"
#include "link/targets.h"

typedef struct Routine {
    /* Its row in CallGraph.routines. A callee has a lower one, unless the call closes a cycle. */
    uint32_t number;
    const Entity *function; /* with a body; NULL for a choice between `targets` */
    TargetSet targets;
    struct Routine **callees, **callers;
    uint32_t callee_count, caller_count;
    uint32_t cycle;      /* equal for routines that reach each other */
    uint32_t cycle_size; /* 0 when it cannot reach itself */
    bool is_address_taken;
} Routine;

typedef struct {
    const Program *program;
    Routine **routines;
    uint32_t routine_count;
    Routine **by_entity; /* NULL where there is no usable body */
    GHashTable *by_call; /* an indirect call's Statement -> Routine, when any target is known */
    bool is_closed;      /* a whole program, and no library: `main` reaches nearly all of it */
    struct Pool *pool;
} CallGraph;

CallGraph *calls_find(const Program *program);
void calls_free(CallGraph *graph);

/* What a call statement of `module` runs; NULL when no source is known. */
const Routine *calls_callee(const CallGraph *graph, const Module *module, const Statement *call);

#endif
