/* Who owns what each field and global holds: Rust's types, inferred.
 *
 * An annotation decides. Otherwise the evidence does, from the paths of every function and from the
 * program's text. An owning place holds nothing or a live object that no other owning place holds,
 * whenever a function is entered or left.
 */
#ifndef TENURE_OWNERSHIP_TABLE_H
#define TENURE_OWNERSHIP_TABLE_H

#include "ownership/evidence.h"
#include "ownership/holders.h"

typedef enum {
    MODE_UNKNOWN,
    MODE_OWNS,
    MODE_COUNTS,         /* it holds a reference of its own */
    MODE_OWNS_SOMETIMES, /* it is released, but also lent or shared: a flag or tag must tell */
    MODE_LINKS,          /* to the next node of a list or tree, which is released by way of it */
    MODE_BORROWS,
} Mode;

typedef enum { CONFIDENCE_LOW, CONFIDENCE_HIGH, CONFIDENCE_DECLARED } Confidence;

typedef struct {
    const Routine *routine; /* NULL for none */
    const Span *span;
} Witness;

typedef struct Releaser {
    Witness witness;
    const struct Releaser *next;
} Releaser;

typedef struct {
    Mode mode;
    Confidence confidence;
    bool owns_elements; /* of the array that it is, or points to */
    uint32_t evidence;  /* Evidence */
    FieldUse uses;
    uint32_t giver_count; /* of the functions that name it and put a new object there */
    Witness given, released;
    const Releaser *releasers; /* every function that names it and releases what it holds */
} Ownership;

typedef struct {
    Ownership *slots;
    Holders holders;
} OwnershipTable;

/* `observations` is by routine. `gives` tells, by entity, whether a function's result is its
 * caller's own. The table lives in the pool. */
const OwnershipTable *table_solve(const EffectTable *effects, const Observations *observations,
                                  const bool *gives, Pool *pool);

/* Must every function keep the place's invariant? */
static inline bool ownership_is_sure(const Ownership *entry) {
    return (entry->mode == MODE_OWNS || entry->mode == MODE_COUNTS) &&
           entry->confidence >= CONFIDENCE_HIGH;
}

/* Does the record that the field points to point back? Then neither may own the other. */
bool member_leads_back(const Member *member);
/* Has it a link to another of its kind? False for NULL. */
bool record_is_node(const Record *record);

#endif
