/* What a model's role does to one argument. */
#ifndef TENURE_INFER_CALL_ROLES_H
#define TENURE_INFER_CALL_ROLES_H

#include "infer/call/call.h"

/* A call that is being run by its model. */
typedef struct {
    Walk *walk;
    const Call *call;
    const Model *model;
    const Term *result;
} Modelled;

/* Counted from 1, as in a model; zero for one that the call lacks. */
static inline const Term *modelled_argument(const Modelled *run, unsigned number) {
    return number && number <= run->call->count ? run->call->arguments[number - 1].value
                                                : run->walk->terms.zero;
}

/* Some place in the object that the pointer leads into. */
const Term *somewhere_in(Walk *walk, const Term *pointer, uint32_t which);

/* The call reads or writes through its arguments, whatever comes of it. */
void roles_use(const Modelled *run, State *state);

/* Plays the roles that are for this time. */
void roles_play(const Modelled *run, State *state, When when);

#endif
