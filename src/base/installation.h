/* Where tenure's own files are.
 *
 * Paths derive from the running executable, so an installed tree can be moved. A binary that runs
 * from its build folder uses that folder and the checkout instead.
 */
#ifndef TENURE_BASE_INSTALLATION_H
#define TENURE_BASE_INSTALLATION_H

#include <tenure/annotations.h>

/* The path of a helper program or preloaded library. */
char *tn_own installation_helper(const char *name);

/* The folder that holds <tenure.h>, and nothing of other projects. */
char *tn_own installation_headers(void);

#endif
