/* A broken invariant is a fault only if no caller puts it right, and another entry point then
 * trips over it. These go up through the callers, and find that other half.
 */
#ifndef TENURE_INFER_CONFIRM_LATENT_H
#define TENURE_INFER_CONFIRM_LATENT_H

#include "infer/domain/candidates.h"

typedef struct {
    bool is_excused;   /* it is an initialiser or a finaliser, or every caller sees to the place */
    const char *doubt; /* or NULL */
    const Site *other_half; /* where another call fills the place, or trips over it; or NULL */
    bool releases_again;
    bool is_reached; /* a caller goes on to that half */
} Latent;

/* Only reads the table and the observations, so it is cheap enough to come before a replay. */
bool latent_is_excused(const Walk *walk, const Candidate *candidate);

Latent latent_judge(Walk *walk, const Candidate *candidate);

/* Could a search of the routine find such a fault? */
bool latent_is_possible(const Knowledge *knowledge, const Routine *routine);

#endif
