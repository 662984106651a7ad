/* Between calls.c, which lowers a call, and the files that know particular calls. */
#ifndef TENURE_BORROW_CALLS_H
#define TENURE_BORROW_CALLS_H

#include "borrow/lower.h"

typedef struct {
    Value value;
    Span span;
    const Shape *shape; /* of the parameter, or of a variadic argument */
    const Slot *slot;   /* when the parameter is annotated */
    ParameterRole role; /* when it is not */
    Regions regions;
    Path *target;    /* what it points to, once that is known */
    bool is_context; /* of the method or callback beside it */
    bool is_pattern; /* it only stands for a type: see <tenure/checked.h> */
} Passing;

typedef struct {
    Lowering *lowering;
    const Statement *statement;
    const Entity *callee; /* or NULL */
    const char *name;
    const Signature *signature;
    uint32_t first_region; /* the signature's region 1 */
    Passing *arguments;
    uint32_t count;
} Call;

static inline bool is_library(const Call *call) {
    return call->callee && name_is_reserved(call->callee->name);
}

static inline bool starts_thread(const Call *call) {
    return entity_is_among(call->callee, " pthread_create thrd_create ");
}

/* jumps.c */
/* Notes that the call may not come back, if so. */
void emit_jump(const Call *call);
/* Just after a call of setjmp. */
void begin_handler(Lowering *lowering);

/* cleanups.c */
/* False when it is to be lowered as any other call. */
bool lower_cleanup(const Call *call);

/* callbacks.c */
void check_callbacks(const Call *call);

/* call_rules.c */
/* `first` is the first event of its arguments. */
void check_moved_elements(const Call *call, uint32_t first);
void check_raw_aliases(const Call *call);
bool is_comparator(const Call *call, Value value);
bool may_shrink_to_nothing(const Call *call, const Passing *block);
void check_callee(const Call *call);
/* What the `void *` result of one of libtenure's functions points to, or NULL. */
const Shape *guarded_shape(const Call *call);
void check_destination(const Call *call, const Passing *argument);

#endif
