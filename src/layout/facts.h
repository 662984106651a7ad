/* What tenure-front tells `--fix` about the uses of structs, beyond their layouts and the
 * ways of their addresses, which are in traces.h.
 *
 * A fact travels as the JSON array [kind, type, detail, file, offset, line]. Types are known by
 * name, so two structs of one name share their hazards, which errs on the safe side.
 */
#ifndef TENURE_LAYOUT_FACTS_H
#define TENURE_LAYOUT_FACTS_H

#include <stdint.h>

typedef enum {
    FACT_FIXED_BYTES,   /* its bytes must stay put, and so must those of its members. detail: why */
    FACT_FIXED_ORDER,   /* its own fields must stay put. detail: why */
    FACT_CONTAINS,      /* detail: a struct or union that it holds by value */
    FACT_ALIAS,         /* detail: a typedef of it */
    FACT_ENDS_IN_ARRAY, /* its last field is an array, or ends in one */
    FACT_ENDS_IN_ONE,   /* and that array has one element at most */
    FACT_SIZE_KEPT,     /* its size is used for more than to allocate, clear, copy or sort */
    FACT_SHORTENED,     /* something is taken from its size */
    /* The rest are told for each place. */
    FACT_POSITIONAL, /* detail: the field that the initialiser at this offset is for */
    FACT_FILE,       /* the file was parsed. detail: the offsets of what `#if` left out, in pairs */
    /* For these, the detail is the offset where the text ends. */
    FACT_INITIALISER, /* or the end of a declarator, where one could stand */
    FACT_DECLARATION, /* its definition, or that of a variable */
    FACT_REDEFINED,   /* the use of a macro that another configuration defines otherwise */
    FACT_DROPPED,     /* a word in a macro's arguments that the parser never got */
    FACT_ASSEMBLY,
} FactKind;

typedef struct {
    FactKind kind;
    const char *type, *detail, *file;
    uint32_t offset, line;
} Fact;

#endif
