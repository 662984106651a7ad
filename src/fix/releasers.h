/* The ways in which the program releases an object, as statements that a patch can copy. */
#ifndef TENURE_FIX_RELEASERS_H
#define TENURE_FIX_RELEASERS_H

#include "fix/releasing.h"
#include "fix/trace.h"

typedef struct {
    const void *identity; /* of what is called in the end; or NULL */
    const Entity *entity; /* the same, unless it is called through a pointer */
    const char *call;     /* as it is to be written, without the `;` */
    const char *subject;  /* the object, or the local record whose address is passed */
    bool is_shallow;      /* it leaves alone what the object points to */
    bool accepts_null;
    bool is_proven;   /* the program applies it to what the object's allocator returns */
    uint32_t example; /* the item of such a call in the function itself, or 0 */
} Releaser;

static inline void subject_set_releaser(Subject *subject, const Releaser *releaser) {
    subject->releaser = releaser->identity;
    subject->destructor = releaser->entity;
    subject->is_shallow = releaser->is_shallow;
}

/* Of Releaser, the best first. */
GArray *releasers_of(const Subject *subject, const Remedy *remedy);

/* The best of those, if it takes the subject itself and nothing else; else NULL. */
const Releaser *plain_releaser_of(const GArray *releasers, const Subject *subject);

#endif
