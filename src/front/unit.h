/* The job "lower": from one source to its unit. */
#ifndef TENURE_FRONT_UNIT_H
#define TENURE_FRONT_UNIT_H

#include "front/parse.h"

/* A floating value of LOWERED_TYPE. */
GVariant *answer_lower(const Request *request);

#endif
