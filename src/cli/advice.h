/* What to tell a user whose check had no compilation database. */
#ifndef TENURE_CLI_ADVICE_H
#define TENURE_CLI_ADVICE_H

#include <tenure/annotations.h>

#include "cli/inputs.h"

/* The command that uses the project's database, else those that make one; NULL when its build
 * system is none that we know. */
char *tn_own database_advice(const Inputs *inputs);

#endif
