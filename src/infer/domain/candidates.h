/* Faults seen on a path. They become findings once the function is done, one for each fault. */
#ifndef TENURE_INFER_DOMAIN_CANDIDATES_H
#define TENURE_INFER_DOMAIN_CANDIDATES_H

#include "infer/domain/walk.h"

typedef enum {
    CANDIDATE_LEAK,
    CANDIDATE_LOST_ELEMENTS,
    CANDIDATE_KEPT_REFERENCE,
    CANDIDATE_KEPT_ARGUMENT,
    CANDIDATE_STALE_USE,
    CANDIDATE_SECOND_RELEASE,
    CANDIDATE_INVALID_RELEASE,
    CANDIDATE_DANGLING,
} CandidateKind;

typedef struct Candidate {
    CandidateKind kind;
    const Term *object;
    const Term *pointer; /* what was released; where a dangling pointer was left */
    Holding holding;     /* the object's, at the time */
    const Site *site;
    const Statement *statement; /* NULL at a return */
    const Branch *trail;
    const Site *earlier; /* the release before; for a kept argument, the one elsewhere */
    uint8_t family;
    bool lacks_memory;
    bool lost_with_holder;
    bool is_tentative; /* no path from it has yet gone on to return */
    struct Candidate *next;
} Candidate;

/* A tree of tentative candidates, shared between the states that come from theirs. */
typedef struct Loss {
    Candidate *candidate;
    struct Loss *earlier, *other;
    bool is_confirmed;
    uint32_t stamp;
} Loss;

Loss *losses_join(Walk *walk, Loss *a, Loss *b);
/* The path goes on, or at least is not known to end the process. */
void losses_confirm(Loss *losses);

void propose_leak(Walk *walk, State *state, const Holding *holding);
void propose_lost_elements(Walk *walk, State *state, const Term *array, const Site *inner);
void propose_kept_reference(Walk *walk, const Exit *exit, const Holding *holding);
/* Other paths consume the argument; `consumed` may be NULL. */
void propose_kept_argument(Walk *walk, const Exit *exit, const Term *object, const Site *consumed);
void propose_stale_use(Walk *walk, const State *state, const Term *object, const Site *inner);
/* Both sites are in the current call. */
void propose_aliased_use(Walk *walk, const State *state, const Term *object, const Site *release,
                         const Site *use);
void propose_second_release(Walk *walk, State *state, const Term *object, const Site *inner);
void propose_invalid_release(Walk *walk, const State *state, const Term *pointer, uint8_t family,
                             const Site *inner);
/* A local ends, or a block is released, while a library goes on using it. */
void propose_retained(Walk *walk, State *state, const Term *object, const Site *inner);
void propose_dangling(Walk *walk, const State *state, const Cell *cell, const Term *dead);

#endif
