/* What the text of the whole program does with each field and each type of record.
 *
 * "Nothing ever releases it" must be sure, so every value that may reach a release counts.
 */
#ifndef TENURE_OWNERSHIP_HOLDERS_H
#define TENURE_OWNERSHIP_HOLDERS_H

#include "ownership/effects.h"

typedef enum {
    FIELD_ENDED = 1 << 0,         /* what it holds is released, and nothing takes its place */
    FIELD_REPLACED = 1 << 1,      /* it is released, and another stored there */
    FIELD_UNDONE = 1 << 2,        /* it is released by the function that made it, or its record */
    FIELD_HANDED = 1 << 3,        /* it may get another owner */
    FIELD_CLEARED = 1 << 4,       /* it is set to NULL in a record that is not new */
    FIELD_ELEMENTS_GONE = 1 << 5, /* an element of what it points to is released or handed on */
    FIELD_MADE = 1 << 6,          /* it gets a new object straight from its maker */
    FIELD_BORROWS = 1 << 7,       /* it gets a pointer that was found somewhere */
    FIELD_BORN = 1 << 8,          /* it is made along with its record */
    FIELD_FIRST_GONE = 1 << 9,    /* `free(*field)`: the first element may be the whole block */
    FIELD_RELEASED = FIELD_ENDED | FIELD_REPLACED | FIELD_UNDONE,
} FieldUse;

/* The function that does most to take a record apart. */
typedef struct {
    const Routine *routine; /* NULL for none */
    const Span *span;       /* of the record's release, else of its last field's */
    const char *name;       /* of the record there, or NULL */
    uint32_t field_count;
    bool releases_record;
    bool may_recycle;
    bool is_given_record; /* as a parameter of its own type */
} Teardown;

typedef struct {
    Teardown teardown;
    const Member *embedded_in; /* one of the fields that are of this type */
    uint32_t embedded_count;
    bool is_allocated, is_released;
    bool is_disposed;    /* one is cleaned up where it lies, by a function that is for that */
    bool is_copied;      /* one on the heap starts as a copy of another */
    bool is_recast;      /* a pointer to one is kept under another type */
    bool has_destructor; /* a function that is given one releases it */
    bool is_recycled;    /* a destructor puts it on a free list */
    bool is_walked;      /* its fields may be released by their offsets */
    bool is_variable;    /* some local or global is one, or they come in arrays */
} RecordUse;

typedef struct {
    uint16_t *fields;          /* FieldUse, by slot */
    const Routine **replacers; /* by slot: one function that replaces what it holds, or NULL */
    bool *ends_record;         /* by routine: it releases a record as plain memory */
    RecordUse *records;        /* by record */
} Holders;

/* `gives` tells, by entity, whether a function's result is known to be its caller's own. */
Holders holders_find(const EffectTable *effect_table, const bool *gives, Pool *pool);

#endif
