/* Objects that are released while one of their embedded links is still in its list.
 *
 * The list is made by callbacks and loops that no path follows, so this compares siblings instead:
 * two links of one type are put in by the same function, and the destructor takes only one out.
 */
#ifndef TENURE_INFER_CHECKS_LINKS_H
#define TENURE_INFER_CHECKS_LINKS_H

#include "infer/checks/fields.h"

void links_judge(const Knowledge *knowledge, const Routine *routine, const Disposal *disposal,
                 Report *report);

#endif
