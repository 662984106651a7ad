/* Reads the annotations of <tenure/annotations.h> from a type's tags. */
#ifndef TENURE_IR_ANNOTATION_H
#define TENURE_IR_ANNOTATION_H

#include "ir/ir.h"

typedef enum {
    ROLE_NONE,
    ROLE_OWN,
    ROLE_REF,
    ROLE_MUT,
    ROLE_OUT,  /* the callee fills the target, and does not read what was there */
    ROLE_SINK, /* the callee takes whatever the target owns */
} Role;

/* `result OPERATION value`. A pointer counts as 0 when it is NULL. */
typedef struct {
    Operator operation;
    int64_t value;
} Condition;

/* What is written on one level of a type. */
typedef struct {
    Role role;
    bool has_lenders;   /* tn_from */
    bool has_condition; /* tn_if: the parameter is taken, or filled, only when it holds */
    bool is_malformed;  /* two roles, or a condition that cannot be read */
    Condition condition;
} Annotation;

/* The parameters that tn_from names; bit 0 is the first. With none of either, it is static. */
typedef struct {
    uint64_t direct; /* `tn_from(p)` */
    uint64_t inner;  /* `tn_from(*p)`: the borrows that p's target holds */
    bool is_malformed;
} Lenders;

Annotation annotation_read(const Unit *unit, TypeId type);

/* `type` is the result or a parameter of `function`, or a level below one. */
Lenders annotation_lenders(const Unit *unit, TypeId function, TypeId type);

/* Does this level of the type carry exactly this tag? */
bool annotation_has_tag(const Unit *unit, TypeId type, const char *tag);

/* Is any level of the result or of a parameter annotated? Records are not looked into. */
bool annotation_in_signature(const Unit *unit, TypeId function);

/* The role as the user writes it. */
const char *role_spelling(Role role);

#endif
