/* What happens when memory runs out. */
#ifndef TENURE_BASE_EXHAUSTION_H
#define TENURE_BASE_EXHAUSTION_H

#include <stdbool.h>

/* From now on a crash for want of memory prints `message`, which may be empty, and exits with
 * `status`. Any other crash stays one. */
void exhaustion_watch(const char *message, int status);

/* Whether `ulimit` caps the memory of this process and its children. */
bool exhaustion_has_cap(void);

#endif
