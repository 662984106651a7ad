/* What a modelled call returns when it succeeds. */
#ifndef TENURE_INFER_CALL_RESULTS_H
#define TENURE_INFER_CALL_RESULTS_H

#include "infer/call/roles.h"

enum { MODELLED_RESULT_KEY = 0xfffff0 };

/* Made before the roles are played, since they may change what it is taken from. */
const Term *result_make(const Modelled *run, State *state);

/* Is the result an object that this call has brought into the state? */
static inline bool result_is_new(const Modelled *run) {
    const Model *model = run->model;
    return (model->is_owned || model->is_child || model->is_borrowed) &&
           run->result->kind == TERM_FRESH;
}

#endif
