/* Would a preloaded malloc take effect in this program?
 *
 * The loader ignores a preload without a word, and a run that checked nothing must not pass for a
 * clean one.
 */
#ifndef TENURE_RUN_OBSTACLE_H
#define TENURE_RUN_OBSTACLE_H

#include <tenure/annotations.h>

/* Why it would not, as a sentence that names the file, or NULL. Release it with g_free. */
char *tn_own run_obstacle(const char *path);

#endif
