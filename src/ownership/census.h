/* The reading that yields the Holders: holders.c for fields, teardowns.c for records. */
#ifndef TENURE_OWNERSHIP_CENSUS_H
#define TENURE_OWNERSHIP_CENSUS_H

#include "ownership/holders.h"

enum { MOST_TORN = 16, MOST_POINTERS = 64 };

/* What one slot holds is also put into another. */
typedef struct {
    Slot from, to;
    bool is_alias; /* the first keeps it too */
} Copy;

typedef struct {
    const Record *record;
    Teardown teardown;
} Torn;

typedef struct {
    const EffectTable *effect_table;
    const bool *gives;
    const Program *program;
    Holders holders;
    GArray *copies;
    const Routine **counted_in; /* by slot: the last teardown that it counted for */
    const Routine *routine;
    const Text *text;
    Slot *stored_in;                 /* by local: the first field that got it */
    PlaceId pointers[MOST_POINTERS]; /* the variables that point to records */
    uint32_t pointer_count;
    Torn torn[MOST_TORN];
    uint32_t torn_count;
} Census;

/* Before and after the statements of each body. */
void teardowns_start(Census *census);
void teardowns_finish(Census *census);

/* NULL when the body deals with too many types. */
Torn *torn_record(Census *census, const Record *record, const Operand *pointer);

/* The record is known by the type of any variable that holds the same value. */
void note_record_release(Census *census, const Statement *call, const Operand *value,
                         const Sources *sources, bool is_sure);

void note_recast(Census *census, const Operand *value);

void note_variable(Census *census, const Module *module, TypeId type);

#endif
