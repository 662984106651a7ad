/* The flow-insensitive effects of each function on ownership, read off the program's text.
 *
 * Paths lose track of objects in large functions. The callers then tell what the callee cannot: a
 * result that they release is theirs, and an argument that they release afterwards was only lent.
 */
#ifndef TENURE_OWNERSHIP_EFFECTS_H
#define TENURE_OWNERSHIP_EFFECTS_H

#include "link/calls.h"
#include "model/model.h"
#include "ownership/naming.h"
#include "ownership/sources.h"

/* A set of parameters. The last bit stands for all later ones, and for extra arguments. */
typedef uint32_t Parameters;
#define EXTRA_ARGUMENTS (UINT32_C(1) << 31)

static inline Parameters parameter_bit(uint32_t parameter) {
    return parameter < 31 ? UINT32_C(1) << parameter : EXTRA_ARGUMENTS;
}

/* Which arguments of a call are the constant zero, and which are other constants. */
typedef struct {
    Parameters zero, set;
} Flags;

static inline bool flags_include(Flags flags, Flags needed) {
    return !(needed.zero & ~flags.zero) && !(needed.set & ~flags.set);
}

typedef struct {
    Parameters may_release;
    Parameters releases; /* that is what the function is for */
    Parameters empties;  /* it may release the pointer that the parameter points to, */
    Parameters refills;  /* and may store another there */
    Parameters gives;    /* what it stores there may be new */
    Parameters disposes; /* it may release fields of the record that the parameter points to */
    Parameters walks;    /* it finds those fields by their offsets, and not by name */
    Parameters fills;    /* it may store new objects in those fields */
    Parameters drains;   /* it may release elements of the array that the parameter points to */
    Parameters may_take; /* it copies the pointer that the parameter points to */
    Parameters may_keep; /* it stores the argument in a field or a global */
    Parameters holds;    /* its model says that it adds a reference */
    Parameters borrows;
    bool may_allocate;   /* some value that it returns comes from an allocator */
    bool returns_stored; /* it allocates none, and reads some from memory */
    bool may_look_up;    /* some value comes from such a function */
    bool makes;          /* its result is the caller's to release */
    /* The last two hold only for calls with these flags, as those of all the voters were. */
    Flags borrowing_flags, making_flags;
} Effects;

typedef struct {
    const CallGraph *graph;
    Effects *of_entity;
    Effects *of_choice; /* by routine */
    Text *texts;        /* by routine; empty for a choice */
    /* Many release what as many leave to a pool, so a release says nothing of who must. */
    bool has_pools;
} EffectTable;

/* The result lives in the pool. */
const EffectTable *effects_find(const CallGraph *graph, const Model *const *model_of, Pool *pool);

/* Of whatever a call runs. */
const Effects *effects_of_call(const EffectTable *effect_table, const Module *module,
                               const Statement *call);

/* The bit of a call's argument. */
Parameters effects_parameter(const Unit *unit, const Statement *call, uint32_t argument);

Flags effects_flags(const Unit *unit, const Statement *call);

#endif
