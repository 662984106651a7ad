/* What is sure of whatever a call runs, by name or through a pointer. */
#ifndef TENURE_FIX_CALLEES_H
#define TENURE_FIX_CALLEES_H

#include "fix/function.h"

/* Equal for calls of one function, or through one global or field; else NULL. */
const void *module_call_identity(const Module *module, const Statement *call);

static inline const void *call_identity(const Function *caller, const Statement *call) {
    return module_call_identity(caller->entity->module, call);
}

/* A function that makes objects, and how it hands one over. */
typedef struct {
    const void *identity;
    const Entity *entity; /* NULL through a pointer */
    int output;           /* the argument whose target it sets; -1 for its result */
} Maker;

static inline Maker call_maker(const Function *caller, const Statement *call) {
    return (Maker){call_identity(caller, call), function_callee(caller, call), -1};
}

/* Is one of the words, which spaces divide, a whole part of the name? Case does not matter. */
bool has_name_word(const char *name, const char *words);

bool is_zeroing(const char *allocator);

/* Of the function, or of that global or field; else empty. */
const char *call_name(const Function *caller, const Statement *call);

/* In the caller's unit. */
const Type *call_result_type(const Function *caller, const Statement *call);

/* Does it return `void *`? */
bool call_is_untyped(const Function *caller, const Statement *call);

ResultContract call_result(const Function *caller, const Statement *call);

/* The worst that it does to an argument, when its result is in the range. */
ParameterRole call_role(const Function *caller, const Statement *call, uint32_t argument,
                        Range result);

static inline bool only_looks(ParameterRole role) {
    return role == PARAMETER_READ || role == PARAMETER_WRITTEN;
}

/* Is the parameter a pointer to `const`? */
bool takes_constant(const Entity *callee, uint32_t parameter);

/* Can it leave in an output something that is not new: a literal, an argument, a part of one, or
 * what a field or global holds?
 */
bool may_lend_output(const Function *caller, const Statement *call, uint32_t argument);

/* Can it return a literal, its own or that of a function which it calls? */
bool may_return_literal(const Function *caller, const Statement *call);

/* Does it do no harm when this argument is NULL? */
bool accepts_null(const Function *caller, const Statement *call, uint32_t argument);
bool function_accepts_null(Workshop *workshop, const Entity *function, uint32_t parameter);

#endif
