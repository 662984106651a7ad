/* The flags may come from another compiler. Those that describe the machine or the dialect are
 * dropped when clang refuses them, as a parse for a slightly different machine is better than none.
 */
#ifndef TENURE_FRONT_REFUSALS_H
#define TENURE_FRONT_REFUSALS_H

#include <glib.h>
#include <stdbool.h>

/* The set of those flags that clang refuses. It lives as long as the process. With `-target` in it,
 * there can be no parse. */
GHashTable *refused_flags(char *const *flags);

/* False for a flag that is known only to steer the generation of code. */
bool flag_may_matter(const char *flag);

#endif
