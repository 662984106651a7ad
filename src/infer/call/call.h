/* A call, with its arguments worked out, and the three ways to run one.
 *
 * Each way uses up the state, and returns the list of states in which the call has returned and its
 * result is stored.
 */
#ifndef TENURE_INFER_CALL_CALL_H
#define TENURE_INFER_CALL_CALL_H

#include "infer/domain/walk.h"

enum { CALL_RESULT_KEY = 0xffffff };

typedef struct {
    const Term *value;   /* for a record, its address */
    const Type *type;    /* as the callee gets it */
    const Type *pointee; /* before any cast; NULL when it is no pointer */
    bool is_record;
    bool is_handle;
    const Span *span; /* NULL in a choice */
} Actual;

typedef struct {
    const Entity *callee; /* NULL when it is not known */
    const Type *signature;
    const Actual *arguments;
    uint32_t count;
    Address target;       /* has no base when the result is dropped */
    Address whole_target; /* differs for a handle, of which the target is the pointer */
    const Type *result_type;
    bool returns_record;
    bool prints_addresses; /* a format among the arguments has `%p` */
} Call;

State *call_unknown(Walk *walk, State *state, const Call *call);

void call_return(Walk *walk, State *state, const Call *call, const Term *result);
/* Of the call at hand; NULL when its callee has none. */
const Summary *call_callee_summary(const Walk *walk);
/* A result of which nothing is known. */
const Term *call_any_result(Walk *walk);
/* The same for a pure function: equal arguments give the same term. */
const Term *call_answer(Walk *walk, const State *state, const Call *call);

static inline bool actual_is_text(const Actual *actual) {
    return actual->pointee && actual->pointee->kind == TYPE_INTEGER && actual->pointee->size == 1;
}

/* An extra argument that is a string is taken to be read. */
static inline bool call_prints_text(const Call *call, uint32_t index) {
    return actual_is_text(&call->arguments[index]) && !call->prints_addresses;
}

#endif
