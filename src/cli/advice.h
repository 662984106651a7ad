/* What to tell a user who has no compilation database. */
#ifndef TENURE_CLI_ADVICE_H
#define TENURE_CLI_ADVICE_H

/* The commands that make one for the build system in the folder; NULL when it has none that we
 * know. Release it with g_free. */
char *database_advice(const char *folder);

#endif
