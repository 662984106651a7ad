/* Fields whose objects are lost, because the field is overwritten or its record is released.
 *
 * No one path shows this when the object was made elsewhere, so each such write or release is
 * noted, and judged once the whole program has shown which fields own.
 */
#ifndef TENURE_INFER_CHECKS_FIELDS_H
#define TENURE_INFER_CHECKS_FIELDS_H

#include "infer/call/call.h"
#include "report/finding.h"

/* The release of a record, or a write to one of its fields. */
typedef struct Disposal {
    const Record *record;
    const Span *span;
    const char *name; /* or NULL */
    Slot holder;      /* that it was read from; or 0 */
    uint64_t settled; /* by member, up to 64: known to be NULL or dealt with, on some path */
    struct Disposal *next;
} Disposal;

/* Notes the arguments that the call just made has released. */
void fields_note_disposals(Walk *walk, const State *state, const Call *call);

/* Notes the fields that the function empties ahead of their object's release. */
void fields_note_teardown(Walk *walk, const State *exit);

/* A copy of the walk's notes. */
const Disposal *fields_keep(const Walk *walk, Pool *lasting);

bool fields_owns(const Knowledge *knowledge, const Member *member);

/* Reports each owning field that one of the routine's disposals forgets. */
void fields_judge(const Knowledge *knowledge, const Routine *routine, const Disposal *disposals,
                  Report *report);

#endif
