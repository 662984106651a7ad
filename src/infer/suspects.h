/* Faults seen on a path. They become findings once the function is done, one for each fault. */
#ifndef TENURE_INFER_SUSPECTS_H
#define TENURE_INFER_SUSPECTS_H

#include "infer/walk.h"

typedef enum {
    SUSPECT_LEAK,
    SUSPECT_LOST_ELEMENTS,
    SUSPECT_KEPT_REFERENCE,
    SUSPECT_KEPT_ARGUMENT,
    SUSPECT_STALE_USE,
    SUSPECT_SECOND_RELEASE,
    SUSPECT_INVALID_RELEASE,
    SUSPECT_DANGLING,
} SuspectKind;

typedef struct Suspect {
    SuspectKind kind;
    const Term *object;
    const Term *pointer; /* what was released; where a dangling pointer was left */
    Holding holding;     /* the object's, at the time */
    const Site *site;
    const Statement *statement; /* NULL at a return */
    const Turn *trail;
    const Site *earlier; /* the release before; for a kept argument, the one elsewhere */
    uint8_t family;
    bool lacks_memory;
    bool lost_with_holder;
    bool is_tentative; /* no path from it has yet gone on to return */
    struct Suspect *next;
} Suspect;

/* A tree of tentative suspects, shared between the states that come from theirs. */
typedef struct Loss {
    Suspect *suspect;
    struct Loss *earlier, *other;
    bool is_confirmed;
    uint32_t stamp;
} Loss;

Loss *losses_join(Walk *walk, Loss *a, Loss *b);
/* The path goes on, or at least is not known to end the process. */
void losses_confirm(Loss *losses);

void suspect_leak(Walk *walk, State *state, const Holding *holding);
void suspect_lost_elements(Walk *walk, State *state, const Term *array, const Site *inner);
void suspect_kept_reference(Walk *walk, const Exit *exit, const Holding *holding);
/* Other paths consume the argument; `consumed` may be NULL. */
void suspect_kept_argument(Walk *walk, const Exit *exit, const Term *object, const Site *consumed);
void suspect_stale_use(Walk *walk, const State *state, const Term *object, const Site *inner);
/* Both sites are in the current call. */
void suspect_aliased_use(Walk *walk, const State *state, const Term *object, const Site *release,
                         const Site *use);
void suspect_second_release(Walk *walk, State *state, const Term *object, const Site *inner);
void suspect_invalid_release(Walk *walk, const State *state, const Term *pointer, uint8_t family,
                             const Site *inner);
void suspect_dangling(Walk *walk, const State *state, const Cell *cell, const Term *dead);

#endif
