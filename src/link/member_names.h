/* A field's name as a user would write it: TYPE.FIELD.
 *
 * A record with neither tag nor typedef is named after what holds it, as in `page.margin.left`, or
 * `settings.path` for a global. An anonymous member adds nothing to the name.
 */
#ifndef TENURE_LINK_MEMBER_NAMES_H
#define TENURE_LINK_MEMBER_NAMES_H

#include <tenure/annotations.h>

#include "link/program.h"

char *tn_own member_full_name(const Program *program, const Member *member);

#endif
