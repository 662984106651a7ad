/* Spares clang the bodies of the inline functions that a source does not use.
 *
 * A kernel source includes some 5,000 and uses a few dozen. The bodies that it is guessed not to
 * use turn into spaces as clang reads each header, so that every position stays. The guess is then
 * checked: a unit that has one of those functions is thrown away.
 */
#ifndef TENURE_FRONT_ELISION_H
#define TENURE_FRONT_ELISION_H

#include "front/parse.h"

/* Call it while nothing is watched. False if this source has little to gain. */
bool elision_plan(const Request *request);

/* Parses the source that was planned for; without the unused bodies if `elides`. */
Parsed elision_parse(const Request *request, bool elides);

/* Whether one of these definitions, of CXCursor, has lost its body in the last parse. Those that
 * have will keep it from now on. */
bool elision_has_harmed(const GArray *definitions);

#endif
