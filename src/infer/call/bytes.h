/* memcpy, memset and bzero, which move pointers without knowing of them. */
#ifndef TENURE_INFER_CALL_BYTES_H
#define TENURE_INFER_CALL_BYTES_H

#include "infer/call/roles.h"

static inline bool model_writes_bytes(const Model *model) {
    return model->copies || model->fills || model->clears;
}

void bytes_write(const Modelled *run, State *state);

#endif
