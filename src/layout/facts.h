/* What tenure-front tells `--fix` about the uses of structs, beyond their layouts.
 *
 * A fact travels as the JSON array [kind, type, detail, file, offset, line]. Types are known by
 * name, so two structs of one name share their hazards, which errs on the safe side.
 */
#ifndef TENURE_LAYOUT_FACTS_H
#define TENURE_LAYOUT_FACTS_H

#include <stdint.h>

typedef enum {
    FACT_FIXED_BYTES, /* its bytes must stay put, and so must those of its members. detail: why */
    FACT_FIXED_ORDER, /* its own fields must stay put. detail: why */
    FACT_CONTAINS,    /* detail: a struct or union that it holds by value */
    FACT_CARRIES,     /* the "type" is a `void *` variable. detail: a type or variable it carries */
    FACT_ALIAS,       /* detail: a typedef of it */
    FACT_ERASED,      /* a pointer to it travels as `void *` */
    FACT_EXTENDED,    /* something is added to its size, as for a last array that runs on */
    FACT_SHARED_WITH, /* detail: a function or variable with external linkage that has it */
    FACT_DEFINED,     /* detail: a function or variable that the sources define */
    FACT_POSITIONAL,  /* detail: the field that the initialiser at this offset is for */
    FACT_FILE,        /* the file was parsed */
    FACT_INACTIVE,    /* an `#if` left out the text from this offset. detail: where it ends */
} FactKind;

typedef struct {
    FactKind kind;
    const char *type, *detail, *file;
    uint32_t offset, line;
} Fact;

#endif
