/* Where tenure's own files are.
 *
 * Paths derive from the running executable, so an installed tree can be moved. A binary that runs
 * from its build folder uses that folder and the checkout instead.
 */
#ifndef TENURE_BASE_INSTALLATION_H
#define TENURE_BASE_INSTALLATION_H

/* The path of a helper program or preloaded library. Release it with g_free. */
char *installation_helper(const char *name);

/* The folder that holds <tenure.h>, and nothing of other projects. Release it with g_free. */
char *installation_headers(void);

#endif
