/* What TN_TYPE and TN_IMPL say. For the checker, each defines a variable whose type restates it
 * (see <tenure/checked.h>). libtenure acts on a description at run time, so it must agree with the
 * annotations that the proofs rest on.
 */
#ifndef TENURE_BORROW_DESCRIPTIONS_H
#define TENURE_BORROW_DESCRIPTIONS_H

#include "base/pool.h"
#include "link/program.h"

typedef struct Description {
    const struct Description *next;
    const Module *module;
    const Symbol *symbol;
    const char *name;
    TypeId subject;
    TypeId table;       /* of an implementation: its trait's table of methods */
    const Entity *drop; /* or NULL */
    Rows listed; /* in Unit.fields: each points to the listed type, and has its path as attribute */
} Description;

typedef struct Descriptions {
    const Description *types, *implementations;
    const Description **of_drop; /* by entity: the type that it drops, or NULL */
    bool *is_tail_length;        /* by member */
} Descriptions;

const Descriptions *descriptions_find(const Program *program, Pool *pool);

struct Flow;
struct Callees;
struct Path;

/* Reports where a description and its type's annotations disagree. */
void check_description(struct Flow *flow, struct Callees *callees, const Description *description);

/* Does libtenure drop this part of `whole` after the drop function has run? */
bool description_lists(Pool *pool, const Description *description, const struct Path *whole,
                       const struct Path *part);

#endif
