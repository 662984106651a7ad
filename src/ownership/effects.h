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
    Parameters releases;  /* that is what the function is for */
    Parameters empties;   /* it may release the pointer that the parameter points to, */
    Parameters refills;   /* and may store another there */
    Parameters gives;     /* what it stores there may be new */
    Parameters disposes;  /* it may release fields of the record that the parameter points to */
    Parameters walks;     /* it finds those fields by their offsets, and not by name */
    Parameters fills;     /* it may store new objects in those fields */
    Parameters drains;    /* it may release elements of the array that the parameter points to */
    Parameters may_take;  /* it copies the pointer that the parameter points to */
    Parameters may_keep;  /* it stores the argument in a field or a global */
    Parameters may_link;  /* it stores the address of a part of the argument */
    Parameters hands_out; /* it returns or stores a pointer that it reads from the record */
    Parameters rewrites;  /* it assigns to pointer fields of the record */
    Parameters escapes;   /* it may keep or release the argument, by any way at all */
    Parameters returns;   /* its result may point into the argument */
    Parameters holds;     /* its model says that it adds a reference */
    Slot key; /* the field that it compares with a parameter, to find a node; 0 for none */
    uint32_t key_parameter;
    Parameters borrows;
    Parameters outputs; /* what it stores there is the caller's to release */
    /* It calls, at any depth, an allocator whose results many release and as many leave to a pool.
     * A release then says nothing of who must. */
    bool draws_on_pool;
    bool removes;        /* it releases the node that it has found by the key */
    bool stores_result;  /* it also puts that in a structure that was there before */
    bool may_be_refused; /* it uses the result of a call that memory alone does not decide */
    bool may_lend;       /* some value that it returns was not made for the caller */
    bool returns_one;    /* as a constant, so that zero may not mean success */
    bool returns_size;   /* a variable that it also passes to an allocator */
    bool returns_null;   /* and nothing else, as in `p = discard(p)` */
    bool may_allocate;   /* some value that it returns comes from an allocator */
    bool returns_stored; /* it allocates none, and reads some from memory */
    bool may_look_up;    /* some value comes from such a function */
    bool makes;          /* its result is the caller's to release */
    /* The last two hold only for calls with these flags, as those of all the voters were. */
    Flags borrowing_flags, making_flags;
} Effects;

/* What a walk is to assume of one statement wherever a summary has lost track. */
typedef struct {
    Parameters lent;     /* the arguments stay the caller's */
    Parameters releases; /* the call is for releasing them */
    Parameters forgets;  /* they are the addresses of variables, and are not kept past the call */
    Parameters outputs;  /* they get a new object when the call succeeds */
    Parameters refills;  /* they point to records that stay in need of their clean-up */
    uint32_t removes;    /* the variable of a node that the callee finds again and releases */
    uint32_t settles;    /* a local record whose pointers it may hand on; 0 for none */
    uint8_t success;     /* Success */
    bool makes;          /* the result is the caller's to release */
    bool lacks_memory;   /* it runs only once memory has run out */
    bool fails_for_memory : 1; /* and for no other cause that is worth a thought */
    bool returns_size : 1;     /* of what it has allocated */
    uint8_t zero : 6;          /* the cache hashes beliefs as bytes */
} Belief;

typedef enum { SUCCESS_UNKNOWN, SUCCESS_ZERO, SUCCESS_NOT_ZERO } Success;

typedef struct {
    const CallGraph *graph;
    Effects *of_entity;
    Effects *of_choice; /* by routine */
    Text *texts;        /* by routine; empty for a choice */
    Belief **beliefs;   /* by routine, then by statement */

} EffectTable;

/* The result lives in the pool. */
const EffectTable *effects_find(const CallGraph *graph, const Model *const *model_of, Pool *pool);

/* Of whatever a call runs. */
const Effects *effects_of_call(const EffectTable *effect_table, const Module *module,
                               const Statement *call);

/* Which results of the call mean that it has succeeded. */
Success effects_success(const EffectTable *effect_table, const Text *text, const Statement *call);

/* Does the assignment store NULL, or the result of a function that returns nothing else? */
bool effects_stores_null(const EffectTable *effect_table, const Text *text, const Statement *store);

/* The bit of a call's argument. */
Parameters effects_parameter(const Unit *unit, const Statement *call, uint32_t argument);

Flags effects_flags(const Unit *unit, const Statement *call);

#endif
