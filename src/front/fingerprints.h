/* Body.fingerprint: a hash of what a body says, in which no index of its unit takes part. */
#ifndef TENURE_FRONT_FINGERPRINTS_H
#define TENURE_FRONT_FINGERPRINTS_H

#include "front/builder.h"

/* Call it once all rows are final. */
void set_fingerprints(Builder *builder);

#endif
