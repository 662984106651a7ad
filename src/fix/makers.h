/* The function that made an object, and the releaser that its library has for it. */
#ifndef TENURE_FIX_MAKERS_H
#define TENURE_FIX_MAKERS_H

#include "fix/releasing.h"

/* Where the call at an item leaves its object. `output` is as in Maker. */
PlaceId made_place(const Function *function, const Item *item, int output);

/* The call at the subject's origin, or else one that fills its field elsewhere. */
Maker maker_of(const Subject *subject);

/* The function whose result a wrapper hands over; none for a raw block that it gives parts. */
Maker wrapped_maker(Workshop *workshop, Maker wrapper);

/* By the tag of a record that a library makes, or fills in. NULL for one that is not known. */
const char *library_releaser(const char *record);

/* For what a function without source makes; or NULL. `made` is what the object points to. */
const char *standard_releaser(const Subject *subject, const Entity *maker, const Type *made);

#endif
