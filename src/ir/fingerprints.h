/* Body.fingerprint: a hash of what a body says, in which no index of its unit takes part. */
#ifndef TENURE_IR_FINGERPRINTS_H
#define TENURE_IR_FINGERPRINTS_H

#include "ir/ir.h"

/* Call it once all rows are final. `bodies` are the unit's own. */
void set_fingerprints(const Unit *unit, Body *bodies);

#endif
