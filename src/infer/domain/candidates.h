/* Faults seen on a path. They become findings only once a replay has seen them too. */
#ifndef TENURE_INFER_DOMAIN_CANDIDATES_H
#define TENURE_INFER_DOMAIN_CANDIDATES_H

#include "infer/domain/walk.h"

typedef enum {
    CANDIDATE_LEAK,
    CANDIDATE_LOST_ELEMENTS,
    CANDIDATE_DETACHED, /* from an owning place, and then lost */
    CANDIDATE_KEPT_REFERENCE,
    CANDIDATE_KEPT_ARGUMENT,
    CANDIDATE_STALE_USE,
    CANDIDATE_SECOND_RELEASE,
    CANDIDATE_INVALID_RELEASE,
    CANDIDATE_DANGLING,
    CANDIDATE_STILL_HELD, /* released, though an array that owns its elements has just been given it
                           */
    CANDIDATE_STALE_PLACE,  /* a released object is left in a place that outlives the function */
    CANDIDATE_STALE_RESULT, /* or an output, which is then its `pointer` */
    CANDIDATE_TWO_OWNERS,   /* it is in `place`, and in `other_place` too */
} CandidateKind;

/* A `goto` after which a path can no longer miss its fault's place. */
typedef struct Jump {
    const Span *span;
    const Branch *trail; /* up to there */
} Jump;

typedef struct Candidate {
    CandidateKind kind;
    const Term *object;
    const Term *pointer; /* what was released; where a dangling pointer was left */
    Holding holding;     /* the object's, at the time */
    const Site *site;
    const Statement *statement; /* NULL at a return */
    const Node *node;
    const Branch *trail;
    const Jump *jump;    /* or NULL */
    const Site *earlier; /* the release before; for a kept argument, the one elsewhere */
    const State *state;  /* a copy, except when the function is only summarised */
    Address other_place;
    Address place; /* that is stale */
    uint8_t family;
    uint8_t needs; /* Need */
    bool lacks_memory;
    bool lost_with_holder;
    bool is_tentative; /* no path from it has yet gone on to return */

} Candidate;

static inline bool candidate_is_leak(const Candidate *candidate) {
    return candidate->kind <= CANDIDATE_KEPT_ARGUMENT;
}

/* Where the lost object was made, or the misused one released; NULL when that is not known. */
static inline const Site *candidate_cause(const Candidate *candidate) {
    if (candidate->kind == CANDIDATE_DETACHED)
        return candidate->holding.change;
    return candidate_is_leak(candidate) ? candidate->object->origin : candidate->earlier;
}

static inline const Span *jump_span(const Jump *jump) {
    return jump ? jump->span : NULL;
}

/* A tree of tentative candidates, shared between the states that come from theirs. */
typedef struct Pending {
    Candidate *candidate;
    struct Pending *earlier, *other;
    bool is_confirmed;
    uint32_t stamp;
} Pending;

Pending *pending_join(Walk *walk, Pending *a, Pending *b);
/* The path goes on, or at least is not known to end the process. */
void pending_confirm(Pending *pending);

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

void propose_still_held(Walk *walk, const State *state, const Term *object);
/* These are seen at a return. */
void propose_detached(Walk *walk, const State *state, const Holding *holding);
void propose_stale_place(Walk *walk, const State *state, const Term *object, Address place);
void propose_stale_result(Walk *walk, const State *state, const Term *object);
void propose_stale_output(Walk *walk, const State *state, const Cell *output);
void propose_two_owners(Walk *walk, const State *state, const Cell *copy, Address original);

#endif
