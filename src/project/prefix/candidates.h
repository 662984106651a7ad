/* The prefixes that a source could take from a precompiled header, with the same meaning.
 *
 * A prefix is a chain of the source's leading directives. They are blanked in the source, so each
 * still runs once. Only two things may change their order:
 *
 * - Neighbouring headers of C and POSIX, which those standards allow in any order.
 * - A header's guard stays behind while the directives after it go ahead. That is right only if no
 *   file of the prefix mentions the guard.
 *
 * So `#include "tree.h"`, where tree.h starts with `#include "common.h"`, has the prefix common.h.
 */
#ifndef TENURE_PROJECT_PREFIX_CANDIDATES_H
#define TENURE_PROJECT_PREFIX_CANDIDATES_H

#include <stdint.h>
#include <tenure/annotations.h>

#include "project/includes/headers.h"

/* One directive, and with those before it, a prefix. */
typedef struct Step {
    const struct Step *before;
    const Header *file;
    const Directive *directive;
    const Found *found; /* for an include */
    const char *text;   /* its line in the prefix; NULL if it adds none */
    bool stays;         /* it is not blanked: a guard, or the include of its header */
    uint64_t key;       /* equal for prefixes with equal lines */
    size_t weight;      /* roughly, the bytes that the prefix makes clang read */
} Step;

typedef struct Candidates Candidates;

/* `sources` holds a Header for each. */
Candidates *tn_own candidates_new(Headers *headers, const GPtrArray *sources);

/* Of Step: where a prefix of this source can end. The steps live as long as `all`. */
GPtrArray *candidates_of(Candidates *all, Header *source);

void candidates_free(Candidates *tn_own all);

#endif
