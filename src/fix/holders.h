/* Does a field, or a global, alone own whatever it holds?
 *
 * A patch that releases a value which its function did not make relies on the rest of the program.
 * So each function that names the field is traced: it must give it only new objects, share them
 * with nothing, and leave none there that it has released.
 */
#ifndef TENURE_FIX_HOLDERS_H
#define TENURE_FIX_HOLDERS_H

#include "fix/subject.h"

/* One of the calls that make what the subject's field or global holds; or none when it is not the
 * sole owner. */
Maker sole_holder_maker(const Subject *subject);

#endif
